package syntax

const CapturesFormat = "captures"

// captures reads whatever the layout's regular expressions find in a line.
func (p *Parser) captures(line []byte) int {
	for _, pattern := range p.Known.captures {
		for _, match := range pattern.FindAllSubmatch(line, MaxKeys) {
			for i, group := range pattern.SubexpNames() {
				name := []byte(group)
				if at := pattern.SubexpIndex("name"); group == "value" && at > 0 {
					name = match[at]
				}
				if len(name) > 0 && group != "name" && match[i] != nil {
					p.add(p.unique(name), match[i])
				}
			}
		}
	}
	if len(p.Fields) == 0 {
		return 0
	}
	p.Emit()
	return len(line)
}
