package heddle.models;

import java.io.InputStream;

/** {@code System.in}. */
final class NoInput extends InputStream {
    @Override
    public int read() {
        Vm.cutAtStandardInput();
        return -1;
    }
}
