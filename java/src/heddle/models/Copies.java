package heddle.models;

/** Copies of watched memory, in which each slot's access is a step of its own. */
final class Copies {
    private Copies() {}

    static void copyBySlot(Object source, int sourceStart, Object target, int targetStart, int length) {
        boolean goesBackwards = source == target && sourceStart < targetStart;
        for (int done = 0; done < length; done++) {
            int offset = goesBackwards ? length - 1 - done : done;
            Vm.writeSlot(target, targetStart + offset, Vm.readSlot(source, sourceStart + offset));
        }
    }

    static Object cloneBySlot(Object original) {
        Object copy = Vm.blankCopy(original);
        copyBySlot(original, 0, copy, 0, Vm.slotCount(original));
        return copy;
    }
}
