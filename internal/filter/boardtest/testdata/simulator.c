/* simulator FIRMWARE SECONDS runs an ATmega328P at 16 MHz under simavr.
 *
 * Reading GPIOR0 takes a byte of standard input; the UART and GPIOR1 write to
 * standard output. Writing 1 and 0 to GPIOR2 brackets a call whose cycles and
 * stack are printed on standard error, and 2 stops. A0 is at 1 V, and A1 at 2 V. */
#include <stdio.h>
#include <stdlib.h>

#include <avr_adc.h>
#include <avr_uart.h>
#include <sim_avr.h>
#include <sim_elf.h>

enum { GPIOR0 = 0x3e, GPIOR1 = 0x4a, GPIOR2 = 0x4b };

typedef struct {
  avr_cycle_count_t began;
  int top, bottom, stopped;
} probe;

static int stack_pointer(avr_t *avr) { return avr->data[R_SPL] | avr->data[R_SPH] << 8; }

static uint8_t take(avr_t *avr, avr_io_addr_t address, void *unused) { return (uint8_t)getchar(); }
static void give(avr_t *avr, avr_io_addr_t address, uint8_t byte, void *unused) { putchar(byte); }
static void give_serial(avr_irq_t *irq, uint32_t byte, void *unused) { putchar((int)byte); }
static void never_wait(avr_t *avr, avr_cycle_count_t cycles) {}
static void log_errors(avr_t *avr, const int level, const char *format, va_list arguments) {
  if (level == LOG_ERROR) vfprintf(stderr, format, arguments);
}

static void mark(avr_t *avr, avr_io_addr_t address, uint8_t value, void *state) {
  probe *p = state;
  if (value == 0) fprintf(stderr, "%llu %d\n", (unsigned long long)(avr->cycle - p->began), p->top - p->bottom);
  *p = (probe){avr->cycle, stack_pointer(avr), stack_pointer(avr), value == 2};
}

int main(int argc, char **argv) {
  static elf_firmware_t firmware;
  avr_global_logger_set(log_errors);
  avr_t *avr = avr_make_mcu_by_name("atmega328p");
  if (argc != 3 || !avr || elf_read_firmware(argv[1], &firmware)) return 2;
  avr_init(avr);
  firmware.frequency = 16000000;
  avr_load_firmware(avr, &firmware);
  avr->vcc = avr->avcc = avr->aref = 5000;
  avr->sleep = never_wait;

  probe p = {0};
  uint32_t plain = 0;
  avr_register_io_read(avr, GPIOR0, take, NULL);
  avr_register_io_write(avr, GPIOR1, give, NULL);
  avr_register_io_write(avr, GPIOR2, mark, &p);
  avr_ioctl(avr, AVR_IOCTL_UART_SET_FLAGS('0'), &plain);
  avr_irq_register_notify(avr_io_getirq(avr, AVR_IOCTL_UART_GETIRQ('0'), UART_IRQ_OUTPUT), give_serial, NULL);
  avr_raise_irq(avr_io_getirq(avr, AVR_IOCTL_ADC_GETIRQ, ADC_IRQ_ADC0), 1000);
  avr_raise_irq(avr_io_getirq(avr, AVR_IOCTL_ADC_GETIRQ, ADC_IRQ_ADC1), 2000);

  for (avr_cycle_count_t end = strtoull(argv[2], NULL, 10) * avr->frequency; !p.stopped && avr->cycle < end;) {
    int state = avr_run(avr);
    if (state == cpu_Crashed || state == cpu_Done) return 1;
    /* The pointer's halves are set apart, with interrupts off in between. */
    if (avr->sreg[S_I] && stack_pointer(avr) < p.bottom) p.bottom = stack_pointer(avr);
  }
  return 0;
}
