package heddle.models;

/** The memory that the program has allocated outside the heap. None of it is ever reused. */
final class NativeBlocks {
    private static NativeBlocks latest;

    private final byte[] bytes;
    private final NativeBlocks earlier;
    private boolean isFreed;

    private NativeBlocks(byte[] bytes) {
        this.bytes = bytes;
        earlier = latest;
    }

    /** Returns the block's address. */
    static long add(byte[] bytes) {
        latest = new NativeBlocks(bytes);
        return Jvm.addressOf(bytes);
    }

    /** Returns what the block held. */
    static byte[] free(long address) {
        NativeBlocks block = find(address);
        if (block == null || Jvm.addressOf(block.bytes) != address) {
            Vm.cutAtOperation("the freeing by Unsafe of what is no allocation");
        }
        block.isFreed = true;
        return block.bytes;
    }

    /** Null if no block has the address. */
    static byte[] around(long address) {
        NativeBlocks block = find(address);
        return block == null ? null : block.bytes;
    }

    private static NativeBlocks find(long address) {
        for (NativeBlocks block = latest; block != null; block = block.earlier) {
            long position = address - Jvm.addressOf(block.bytes);
            if (position >= 0 && position < block.bytes.length) {
                return block.isFreed ? null : block;
            }
        }
        return null;
    }
}
