package heddle.vm;

import heddle.program.Instruction;
import heddle.program.JavaClass;
import heddle.program.NotFollowed;
import heddle.wire.GapKind;
import heddle.wire.Op;

/**
 * Executes the bytecode of the running thread until that needs the scheduler.
 *
 * <p>An instruction that is a step performs its {@link Effect} before it changes anything. If it has to wait, it
 * leaves the frame as it is, and is executed again once its thread has been chosen.
 */
public final class Interpreter {
    public final Calls calls;
    private final Run run;
    private final Arithmetic arithmetic;
    private final Branches branches;
    private final Heap heap;

    Interpreter(Run run) {
        this.run = run;
        calls = new Calls(run);
        arithmetic = new Arithmetic(run.symbols);
        branches = new Branches(run.symbols);
        heap = new Heap(run, calls);
    }

    void runCurrentThread() {
        VmThread self = run.current;
        Observer observer = run.isInitializer ? null : run.machine.observer;
        boolean isObserved = observer != null || run.targets.areSet();
        while (!self.isWaiting) {
            try {
                Frame frame = self.frame;
                if (self.granted != null) {
                    takeGrantedStep(self, frame);
                    continue;
                }
                if (!isObserved || frame.method.owner.origin != JavaClass.Origin.USER) {
                    FastPath.advance(run, frame);
                } else if (frame.isInUserCode()) {
                    if (!run.targets.pass(frame)) {
                        continue;
                    }
                    if (observer != null) {
                        observer.beforeInstruction(run);
                    }
                }
                execute(frame, frame.code[frame.pc]);
            } catch (Fault fault) {
                calls.raise(fault);
            } catch (Prelude prelude) {
                calls.enterPrelude(prelude.method, prelude.arguments);
            } catch (NotFollowed limit) {
                calls.raise(Catchers.faultFor(limit, self.frame));
            }
        }
    }

    private void takeGrantedStep(VmThread self, Frame frame) {
        if (Targets.isAtTarget(self.granted)) {
            run.targets.pass(frame);
        } else {
            execute(frame, frame.instruction());
        }
        if (self.granted != null) {
            throw new IllegalStateException("a step was granted and not taken in " + frame.method);
        }
    }

    private void execute(Frame frame, Instruction instruction) {
        int operand = instruction.operand;
        int slots = instruction.slots;
        switch (instruction.kind) {
            case NOTHING -> frame.pc++;
            case CONSTANT -> frame.yieldValue(0, instruction.constant, null, slots);
            case OBJECT_CONSTANT -> frame.yieldValue(0, 0, heap.constant(frame, instruction), 1);
            case LOAD -> frame.yieldValue(0, frame.values[operand], frame.refs[operand], slots);
            case STORE -> {
                frame.complete(slots);
                frame.values[operand] = frame.values[frame.top];
                frame.refs[operand] = frame.refs[frame.top];
            }
            case INCREMENT -> {
                arithmetic.modify(frame, operand, Integer.SIZE, Op.ADD, instruction.constant);
                frame.pc++;
            }
            case STACK -> frame.shuffle(instruction.opcode);
            case BINARY -> arithmetic.binary(frame, instruction);
            case UNARY -> arithmetic.unary(frame, instruction);
            case GOTO -> frame.pc = operand;
            case IF -> branches.compareNumbers(frame, instruction);
            case IF_REFERENCE -> branches.compareReferences(frame, instruction);
            case SWITCH -> branches.select(frame, instruction);
            case RETURN -> calls.leave(frame);
            case GET -> heap.get(frame, instruction);
            case PUT -> heap.put(frame, instruction);
            case ARRAY_LOAD -> heap.load(frame, slots);
            case ARRAY_STORE -> heap.store(frame, slots);
            case INVOKE -> calls.invoke(frame, instruction);
            case OBJECT -> heap.executeOther(frame, instruction);
            case BLOCK -> enterBlock(frame, instruction.site);
            case LOOP -> passLoopHead(frame);
            case SUBROUTINE -> throw new NotFollowed(GapKind.JSR_INSTRUCTION);
            default -> throw Instruction.unexpected(instruction.opcode);
        }
    }

    private void enterBlock(Frame frame, int block) {
        run.trace.covered.set(block);
        if (run.targets.areSet()) {
            run.targets.enter(frame, block);
        }
        run.scheduler.policy.onBlock(block);
        frame.pc++;
    }

    private void passLoopHead(Frame frame) {
        if (run.spinDetector.passHead(frame)) {
            frame.pc++;
        }
    }
}
