package heddle;

import heddle.linearizable.Hooks;
import heddle.linearizable.OperationSpec;
import heddle.linearizable.OperationSpec.Invoker;
import heddle.linearizable.Scenario;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Tests that a class is linearizable: that calls from several threads give results which the same calls could give
 * one at a time. The operations and their arguments are inputs. On an ordinary JVM, {@link #check} runs one scenario.
 *
 * <pre>{@code
 * var test = Linearizable.of(Stack::new);
 * test.action("push", Integer.class, Stack::push);
 * test.operation("pop", Stack::pop);
 * test.threads(2).calls(2).check();
 * }</pre>
 *
 * <p>An argument is of a boxed primitive type or an enum. Results are compared with {@code equals}, and exceptions
 * by their class.
 *
 * @param <S> the subject
 * @param <M> the model: a plain class that says what is right
 */
public final class Linearizable<S, M> {
    public interface Function0<T> {
        Object call(T target) throws Exception;
    }

    public interface Function1<T, A> {
        Object call(T target, A first) throws Exception;
    }

    public interface Function2<T, A, B> {
        Object call(T target, A first, B second) throws Exception;
    }

    public interface Action0<T> {
        void call(T target) throws Exception;
    }

    public interface Action1<T, A> {
        void call(T target, A first) throws Exception;
    }

    public interface Action2<T, A, B> {
        void call(T target, A first, B second) throws Exception;
    }

    /** @param <F> the type of its function on the model */
    public static final class Operation<F> {
        private final OperationSpec spec;
        private final Function<F, Invoker> adapter;

        private Operation(OperationSpec spec, Function<F, Invoker> adapter) {
            this.spec = spec;
            this.adapter = adapter;
        }

        /** What the operation does to the model. */
        public Operation<F> model(F onModel) {
            spec.setModel(adapter.apply(onModel));
            return this;
        }

        /** Threads count from 0. The calls that are made alone may still be of this operation. */
        public Operation<F> onlyInThread(int thread) {
            Hooks.require(thread >= 0, "threads count from 0");
            spec.setThread(thread);
            return this;
        }
    }

    private final Supplier<S> subjects;
    /** Null if the subject, run by one thread, is the model. */
    private final Supplier<M> models;
    private final List<OperationSpec> operations = new ArrayList<>();
    private int threads = 2;
    private int calls = 2;
    private int before;
    private int after;
    private boolean dependsOnThread;

    private Linearizable(Supplier<S> subjects, Supplier<M> models) {
        this.subjects = subjects;
        this.models = models;
    }

    /** {@code subjects} makes a new one each time. */
    public static <S> Linearizable<S, S> of(Supplier<S> subjects) {
        return new Linearizable<>(subjects, null);
    }

    /** Each operation then needs a {@link Operation#model}. */
    public static <S, M> Linearizable<S, M> of(Supplier<S> subjects, Supplier<M> models) {
        return new Linearizable<>(subjects, models);
    }

    /** An operation with a result. */
    public Operation<Function0<M>> operation(String name, Function0<S> onSubject) {
        return add(name, Invoker.of(onSubject), Invoker::of);
    }

    public <A> Operation<Function1<M, A>> operation(String name, Class<A> first, Function1<S, A> onSubject) {
        return add(name, Invoker.of(onSubject), Invoker::of, first);
    }

    public <A, B> Operation<Function2<M, A, B>> operation(String name, Class<A> first, Class<B> second,
            Function2<S, A, B> onSubject) {
        return add(name, Invoker.of(onSubject), Invoker::of, first, second);
    }

    /** An operation without a result. */
    public Operation<Action0<M>> action(String name, Action0<S> onSubject) {
        return add(name, Invoker.of(onSubject), Invoker::of);
    }

    public <A> Operation<Action1<M, A>> action(String name, Class<A> first, Action1<S, A> onSubject) {
        return add(name, Invoker.of(onSubject), Invoker::of, first);
    }

    public <A, B> Operation<Action2<M, A, B>> action(String name, Class<A> first, Class<B> second,
            Action2<S, A, B> onSubject) {
        return add(name, Invoker.of(onSubject), Invoker::of, first, second);
    }

    /** The most threads that make calls; 2 by default. */
    public Linearizable<S, M> threads(int count) {
        threads = count;
        return this;
    }

    /** The most calls in each thread; 2 by default. */
    public Linearizable<S, M> calls(int count) {
        calls = count;
        return this;
    }

    /** The most calls that are made alone, before the threads start. */
    public Linearizable<S, M> before(int count) {
        before = count;
        return this;
    }

    /** The most calls that are made alone, after the threads have ended. */
    public Linearizable<S, M> after(int count) {
        after = count;
        return this;
    }

    /**
     * For a class whose results depend on which thread calls, as those of a reentrant lock do. Each order is then tried
     * with as many threads as the scenario has, and not in one.
     */
    public Linearizable<S, M> dependsOnThread() {
        dependsOnThread = true;
        return this;
    }

    /** Checks each scenario up to the size that was set. */
    public void check() {
        Scenario.check(operations, new Scenario.Size(threads, calls, before, after), subjects, models, dependsOnThread);
    }

    private <F> Operation<F> add(String name, Invoker onSubject, Function<F, Invoker> adapter, Class<?>... parameters) {
        OperationSpec spec = new OperationSpec(name, parameters, onSubject);
        operations.add(spec);
        return new Operation<>(spec, adapter);
    }
}
