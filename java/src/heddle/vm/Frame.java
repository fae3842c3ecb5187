package heddle.vm;

import heddle.program.Code;
import heddle.program.Instruction;
import heddle.program.JavaClass;
import heddle.program.Method;
import heddle.wire.Event;
import org.objectweb.asm.Opcodes;

/** One activation: its locals, then its operand stack. A long or double lies in the lower of its two slots. */
public final class Frame {
    public final Method method;
    public final Frame caller;
    public final long[] values;
    public final Object[] refs;
    /** The counter stays at an instruction until that is complete, and so at a call until the callee returns. */
    public int pc;
    /** The first free slot. */
    public int top;
    final Instruction[] code;
    final int depth;
    /** The class of the innermost frame that is not the JDK's, or null. */
    final JavaClass client;
    /** The innermost of the callers' sites in the user's code. */
    private final int callersSite;
    /** When this frame returns, the caller's instruction is tried again. */
    boolean isPrelude;
    /** The object whose watched final field the frame has written, or null. */
    Obj constructed;
    SpinDetector.Loop loops;
    // See CacheCalls.
    boolean isInCache;
    boolean isHidden;
    /** The innermost hidden call that this frame is inside, even by way of the program's code. */
    Method hiddenCall;
    /** In a run with targets: the block that the frame is in, and a bit for each of its targets that is yet to come. */
    int block;
    long targetsAhead;

    Frame(Method method, Frame caller) {
        Code body = method.code();
        this.method = method;
        this.caller = caller;
        code = body.instructions();
        values = new long[body.slots()];
        refs = new Object[body.slots()];
        top = body.locals();
        depth = caller == null ? 0 : caller.depth + 1;
        JavaClass callersClient = caller == null ? null : caller.client;
        client = method.owner.isJdk() ? callersClient : method.owner;
        callersSite = caller == null ? Event.NO_SITE : caller.userSite();
    }

    /** Copies this frame and its callers. Their loops will be sampled afresh. */
    Frame copyOfStack() {
        Frame[] frames = new Frame[depth + 1];
        for (Frame frame = this; frame != null; frame = frame.caller) {
            frames[frame.depth] = frame;
        }
        Frame copy = null;
        for (Frame frame : frames) {
            copy = new Frame(frame.method, copy);
            System.arraycopy(frame.values, 0, copy.values, 0, frame.top);
            System.arraycopy(frame.refs, 0, copy.refs, 0, frame.top);
            copy.pc = frame.pc;
            copy.top = frame.top;
            copy.isPrelude = frame.isPrelude;
            copy.isInCache = frame.isInCache;
            copy.isHidden = frame.isHidden;
            copy.hiddenCall = frame.hiddenCall;
        }
        return copy;
    }

    /** Whether this frame and its callers are at the same instructions as another stack's, and hold the same. */
    boolean isSameStackAs(Frame other) {
        Frame theirs = other;
        for (Frame ours = this; ours != null; ours = ours.caller) {
            if (theirs.depth != ours.depth || theirs.method != ours.method || theirs.pc != ours.pc
                    || theirs.top != ours.top || !ours.holds(theirs.values, theirs.refs, ours.top)) {
                return false;
            }
            theirs = theirs.caller;
        }
        return true;
    }

    /** Whether the first so many slots have these contents. */
    boolean holds(long[] otherValues, Object[] otherRefs, int slots) {
        for (int i = 0; i < slots; i++) {
            if (otherValues[i] != values[i] || otherRefs[i] != refs[i]) {
                return false;
            }
        }
        return true;
    }

    public Instruction instruction() {
        return code[pc];
    }

    /** Whether the frame does work in one of the JDK's caches that the program cannot observe. */
    public boolean isHidden() {
        return isHidden;
    }

    public boolean isInUserCode() {
        return instruction().site != Event.NO_SITE;
    }

    /** The innermost site in the user's code, here or in a caller. */
    int userSite() {
        return isInUserCode() ? instruction().site : callersSite;
    }

    void push(long value, Object ref, int slots) {
        if (slots > 0) {
            values[top] = value;
            refs[top] = ref;
        }
        if (slots > 1) {
            values[top + 1] = 0;
            refs[top + 1] = null;
        }
        top += slots;
    }

    /** Completes an instruction that takes {@code taken} slots and leaves one value. */
    void yieldValue(int taken, long value, Object ref, int slots) {
        top -= taken;
        push(value, ref, slots);
        pc++;
    }

    /** Completes an instruction that takes {@code taken} slots and leaves nothing. */
    void complete(int taken) {
        top -= taken;
        pc++;
    }

    /** The object that many slots down, counting from 1. */
    Obj object(int down) {
        return (Obj) refs[top - down];
    }

    /** The pop, dup and swap instructions. */
    void shuffle(int opcode) {
        switch (opcode) {
            case Opcodes.POP -> top--;
            case Opcodes.POP2 -> top -= 2;
            case Opcodes.DUP -> push(values[top - 1], refs[top - 1], 1);
            case Opcodes.DUP_X1 -> duplicate(1, 1);
            case Opcodes.DUP_X2 -> duplicate(1, 2);
            case Opcodes.DUP2 -> duplicate(2, 0);
            case Opcodes.DUP2_X1 -> duplicate(2, 1);
            case Opcodes.DUP2_X2 -> duplicate(2, 2);
            case Opcodes.SWAP -> {
                duplicate(1, 1);
                top--;
            }
            default -> throw Instruction.unexpected(opcode);
        }
        pc++;
    }

    /** Puts a copy of the top {@code count} slots below the {@code under} slots beneath them. */
    private void duplicate(int count, int under) {
        int bottom = top - count - under;
        move(bottom, bottom + count, count + under);
        move(top, bottom, count);
        top += count;
    }

    private void move(int from, int to, int count) {
        System.arraycopy(values, from, values, to, count);
        System.arraycopy(refs, from, refs, to, count);
    }
}
