// Delay runs a command as if it were at the far end of a slow network, to measure the cost of a remote target:
//
//	clconform run --remote 'delay 20ms ssh board'
//
// The first argument is the time that it adds to a round trip.
package main

import (
	"io"
	"log"
	"os"
	"os/exec"
	"time"
)

func main() {
	if len(os.Args) < 3 {
		log.Fatal("usage: delay ROUND-TRIP COMMAND [ARGUMENT...]")
	}
	roundTrip, err := time.ParseDuration(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	cmd := exec.Command(os.Args[2], os.Args[3:]...)
	cmd.Stderr = os.Stderr
	input, _ := cmd.StdinPipe() // without the pipes, Start fails too
	output, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		log.Fatal(err)
	}
	go copyLate(input, os.Stdin, roundTrip/2)
	copyLate(os.Stdout, output, roundTrip/2)
	if err := cmd.Wait(); err != nil {
		log.Fatal(err)
	}
}

// copyLate delays each byte by the same time, and so does not limit the bandwidth.
func copyLate(to io.WriteCloser, from io.Reader, delay time.Duration) {
	type packet struct {
		data []byte
		due  time.Time
	}
	packets := make(chan packet, 4096)
	go func() {
		defer close(packets)
		buffer := make([]byte, 64<<10)
		for {
			n, err := from.Read(buffer)
			if err != nil {
				return
			}
			packets <- packet{append([]byte(nil), buffer[:n]...), time.Now().Add(delay)}
		}
	}()
	defer to.Close()
	for p := range packets {
		time.Sleep(time.Until(p.due))
		if _, err := to.Write(p.data); err != nil {
			return
		}
	}
}
