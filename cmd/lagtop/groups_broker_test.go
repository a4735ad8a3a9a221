package main

import (
	"log"
	"os"
	"strconv"

	"github.com/nats-io/nats-server/v2/server"
)

// brokerMain is `test-broker PORT FOLDER`: a NATS server in a process that can be killed.
func brokerMain() {
	port, _ := strconv.Atoi(os.Args[1])
	broker, err := server.NewServer(&server.Options{Host: "127.0.0.1", Port: port, NoLog: true, JetStream: true, StoreDir: os.Args[2]})
	if err != nil {
		log.Fatal(err)
	}
	broker.Start()
	broker.WaitForShutdown()
}
