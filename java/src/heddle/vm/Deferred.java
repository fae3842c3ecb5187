package heddle.vm;

import heddle.program.JavaClass;

/** Stands in a slot for a reference whose first use heddle has to see. */
public interface Deferred {
    /** The object that the reference stands for, as far as that has been chosen. */
    Obj known();

    /** The bytes of a string that was made from inputs. Looking at them is a gap. */
    record OpaqueText(Obj bytes) implements Deferred {
        @Override
        public Obj known() {
            return bytes;
        }
    }

    /** An input reference. What it refers to is chosen when the program first loads it. */
    final class Input implements Deferred {
        final JavaClass type;
        final String name;
        /** How a {@link TestScript} assigns to the reference. */
        final String place;
        boolean isChosen;
        /** The target was chosen before any other thread could have asked, so loading it needs no step. */
        boolean isSettled;
        Obj target;

        public Input(JavaClass type, String name, String place) {
            this.type = type;
            this.name = name;
            this.place = place;
        }

        @Override
        public Obj known() {
            return target;
        }
    }
}
