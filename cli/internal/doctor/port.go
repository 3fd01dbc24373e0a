package doctor

import (
	"bytes"
	"fmt"
	"io"
	"net"
	"strconv"
	"time"

	"abg/adapters/fault"
	"abg/gateway/local"
)

// greetingTime is plenty for a Gateway on this machine. Another program may never answer.
const greetingTime = 500 * time.Millisecond

func checkPort(home local.Home, gateway gateway) Check {
	const move = "set ABG_PORT to another port, run `abg setup`, and reload the extension."
	switch {
	case gateway.Port != home.Port:
		return Warn.saying("The Gateway has port %d, but a command from here would start it on %d.", gateway.Port, home.Port).
			withFix(fmt.Sprintf("Set ABG_PORT to %d. To move to %d, run `abg stop` and `abg setup`, and reload the extension.", gateway.Port, home.Port))
	case gateway.Running:
		return OK.saying("The Gateway has port %d.", home.Port)
	case gateway.present:
		return Skipped.saying("The Gateway did not say which port it has.")
	}
	address := "127.0.0.1:" + strconv.Itoa(home.Port)
	listener, listenErr := net.Listen("tcp4", address)
	if listenErr == nil {
		_ = listener.Close()
		return OK.saying("Port %d is free.", home.Port)
	}
	conn, err := net.DialTimeout("tcp4", address, greetingTime)
	if err != nil {
		return Fail.saying("Port %d cannot be opened: %v.", home.Port, listenErr).withFix("Run `abg start` outside any sandbox, or " + move)
	}
	defer conn.Close()
	if refusesAsAGateway(conn) {
		return Fail.saying("The Gateway of another state folder or user has port %d.", home.Port).
			withFix("Set ABG_HOME to that Gateway's folder, to use it or to run `abg stop`. Or " + move)
	}
	return Fail.saying("Another program has port %d.", home.Port).withFix("Stop that program, or " + move)
}

// refusesAsAGateway writes its request by hand, since abg links no HTTP stack.
func refusesAsAGateway(conn net.Conn) bool {
	_ = conn.SetDeadline(time.Now().Add(greetingTime))
	_, _ = io.WriteString(conn, "GET / HTTP/1.0\r\n\r\n")
	answer, _ := io.ReadAll(io.LimitReader(conn, 4<<10))
	return bytes.Contains(answer, []byte(fault.PermissionRequired)) && bytes.Contains(answer, []byte("abg"))
}
