package heddle.models;

import java.io.InputStream;

/** {@code System.in}. */
final class NoInput extends InputStream {
    @Override
    public int read() {
        Vm.cut("heddle cannot follow a read of standard input; use heddle.Heddle for inputs");
        return -1;
    }
}
