package heddle.models;

import java.net.InetAddress;
import java.net.UnknownHostException;

/** This machine has its own name. Looking up any other needs the network, and is a gap. */
@ModelOf("java.net.InetAddress")
class InetAddressModel {
    private static void init() {
        // The JDK would look up fields for its code in C.
    }

    public static InetAddress getLocalHost() throws UnknownHostException {
        Jvm.noteSurroundings();
        String address = Jvm.localAddress();
        if (address == null) {
            Vm.noteOperation("the look-up of this machine's address, which /etc/hosts lacks");
        }
        // Null stands for the loopback address.
        return InetAddress.getByAddress(Jvm.localName(), InetAddress.getByName(address).getAddress());
    }
}
