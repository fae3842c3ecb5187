package heddle.wire;

import java.nio.ByteBuffer;

/** Writes an {@code Event} of src/trace/event.hpp. */
final class EventWriter {
    private static final Member KIND = Layout.member("Event.kind");
    private static final Member INTENT = Layout.member("Event.intent");
    private static final Member ACCESS = Layout.member("Event.access");
    private static final Member ORDER = Layout.member("Event.order");
    private static final Member SUCCESS_ORDER = Layout.member("Event.success_order");
    private static final Member FAILURE_ORDER = Layout.member("Event.failure_order");
    private static final Member FLAGS = Layout.member("Event.flags");
    private static final Member THREAD = Layout.member("Event.thread");
    private static final Member OTHER = Layout.member("Event.other");
    private static final Member CHOICE = Layout.member("Event.choice");
    private static final Member ALTERNATIVES = Layout.member("Event.alternatives");
    private static final Member ORDINAL = Layout.member("Event.ordinal");
    private static final Member SITE = Layout.member("Event.site");
    private static final Member SOURCE = Layout.member("Event.source");
    private static final Member OBJECT = Layout.member("Event.object");
    private static final Member EXPRESSION = Layout.member("Event.expression");
    private static final Member STORED = Layout.member("Event.stored");
    private static final Member SYMBOL = Layout.member("Event.symbol");
    private static final Member MISSED = Layout.member("Event.missed");
    private static final Member ADDRESS = Layout.member("Event.footprint.address");
    private static final Member SIZE = Layout.member("Event.footprint.size");
    private static final Member BEFORE = Layout.member("Event.before");
    private static final Member AFTER = Layout.member("Event.after");
    private static final Member EXPECTED = Layout.member("Event.expected");

    private EventWriter() {}

    static void write(ByteBuffer bytes, int item, Event event) {
        KIND.put(bytes, item, event.kind.code);
        INTENT.put(bytes, item, event.intent.code);
        ACCESS.put(bytes, item, event.access.code);
        ORDER.put(bytes, item, event.order.code);
        SUCCESS_ORDER.put(bytes, item, event.successOrder.code);
        FAILURE_ORDER.put(bytes, item, event.failureOrder.code);
        FLAGS.put(bytes, item, event.flags);
        THREAD.put(bytes, item, event.thread);
        OTHER.put(bytes, item, event.other);
        CHOICE.put(bytes, item, event.choice);
        ALTERNATIVES.put(bytes, item, event.alternatives);
        ORDINAL.put(bytes, item, event.ordinal);
        SITE.put(bytes, item, event.site);
        SOURCE.put(bytes, item, event.source);
        OBJECT.put(bytes, item, event.object);
        EXPRESSION.put(bytes, item, Expr.idOf(event.expression));
        STORED.put(bytes, item, Expr.idOf(event.stored));
        SYMBOL.put(bytes, item, Expr.idOf(event.symbol));
        MISSED.put(bytes, item, event.missed);
        ADDRESS.put(bytes, item, event.address);
        SIZE.put(bytes, item, event.size);
        BEFORE.put(bytes, item, event.before);
        AFTER.put(bytes, item, event.after);
        EXPECTED.put(bytes, item, event.expected);
    }
}
