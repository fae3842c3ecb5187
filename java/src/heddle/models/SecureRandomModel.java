package heddle.models;

import java.security.Provider;
import java.security.SecureRandomSpi;
import java.security.Security;

/** The default generator gives the same numbers in every run. Only the names of temporary files may rely on them. */
@ModelOf("java.security.SecureRandom")
class SecureRandomModel {
    /** Draws from the running thread's own sequence. */
    @SuppressWarnings("serial")
    private static final class Generator extends SecureRandomSpi {
        @Override
        protected void engineSetSeed(byte[] seed) {
            // A seed only adds to the entropy.
        }

        @Override
        protected void engineNextBytes(byte[] bytes) {
            if (!isForTemporaryFile()) {
                Vm.noteRandom();
            }
            for (int i = 0; i < bytes.length; i++) {
                bytes[i] = (byte) Vm.freshNumber();
            }
        }

        @Override
        protected byte[] engineGenerateSeed(int count) {
            byte[] seed = new byte[count];
            engineNextBytes(seed);
            return seed;
        }

        private static boolean isForTemporaryFile() {
            return Jvm.isInside("java/nio/file/TempFileHelper") || Jvm.isInside("java/io/File$TempDirectory");
        }
    }

    // The JDK would read its options for debugging.
    private static Object pdebug = null;

    private SecureRandomSpi secureRandomSpi;
    private String algorithm;

    private native Provider realGetProvider();

    private void getDefaultPRNG(boolean setsSeed, byte[] seed) {
        secureRandomSpi = new Generator();
        algorithm = "NativePRNG";
    }

    /** The providers are loaded only for a program that asks. */
    public Provider getProvider() {
        return secureRandomSpi instanceof Generator ? Security.getProvider("SUN") : realGetProvider();
    }

    private boolean getThreadSafe() {
        return secureRandomSpi instanceof Generator;
    }
}
