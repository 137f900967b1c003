package main

import (
	"errors"
	"fmt"
	"net"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// peers are other gateways, which the user has started and pointed at the upstream.
type peers []*subject

func (p *peers) add(text string) error {
	name, rest, _ := strings.Cut(text, "=")
	address, pidText, _ := strings.Cut(rest, ",")
	pid, err := strconv.Atoi(pidText)
	if err != nil || pid < 1 || name == "" {
		return errors.New("write it as NAME=URL,PID")
	}
	if slices.Contains(append(p.names(), floorName, gatewayName), name) {
		return fmt.Errorf("the name %q is taken", name)
	}
	parsed, err := url.Parse(address)
	if err != nil {
		return err
	}
	if err := requireLoopback(parsed.Host); err != nil {
		return err
	}
	*p = append(*p, newSubject(name, address, pid))
	return nil
}

func (p *peers) addHeader(text string) error {
	name, header, _ := strings.Cut(text, "=")
	key, value, found := strings.Cut(header, ":")
	i := slices.Index(p.names(), name)
	if !found || i < 0 {
		return errors.New("write it as NAME='Name: value', after that peer's -peer")
	}
	(*p)[i].header.Set(key, strings.TrimSpace(value))
	return nil
}

func (p *peers) names() (names []string) {
	for _, peer := range *p {
		names = append(names, peer.name)
	}
	return names
}

// requireLoopback takes only a literal address, so that nothing is resolved.
func requireLoopback(address string) error {
	if host, _, err := net.SplitHostPort(address); err != nil || !net.ParseIP(host).IsLoopback() {
		return fmt.Errorf("%q is not a loopback address with a port, such as 127.0.0.1:9400", address)
	}
	return nil
}
