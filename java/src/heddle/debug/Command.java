package heddle.debug;

/** The JDWP commands that heddle knows, with the numbers of their command sets and their own. */
enum Command {
    VM_VERSION(1, 1),
    VM_CLASSES_BY_SIGNATURE(1, 2),
    VM_ALL_THREADS(1, 4),
    VM_TOP_LEVEL_THREAD_GROUPS(1, 5),
    VM_DISPOSE(1, 6),
    VM_ID_SIZES(1, 7),
    VM_SUSPEND(1, 8),
    VM_RESUME(1, 9),
    VM_EXIT(1, 10),
    VM_CAPABILITIES(1, 12),
    VM_CLASS_PATHS(1, 13),
    VM_DISPOSE_OBJECTS(1, 14),
    VM_CAPABILITIES_NEW(1, 17),
    VM_ALL_CLASSES_WITH_GENERIC(1, 20),

    TYPE_SIGNATURE(2, 1),
    TYPE_CLASS_LOADER(2, 2),
    TYPE_MODIFIERS(2, 3),
    TYPE_GET_VALUES(2, 6),
    TYPE_SOURCE_FILE(2, 7),
    TYPE_STATUS(2, 9),
    TYPE_INTERFACES(2, 10),
    TYPE_SOURCE_DEBUG_EXTENSION(2, 12),
    TYPE_SIGNATURE_WITH_GENERIC(2, 13),
    TYPE_FIELDS_WITH_GENERIC(2, 14),
    TYPE_METHODS_WITH_GENERIC(2, 15),
    CLASS_SUPERCLASS(3, 1),

    METHOD_LINE_TABLE(6, 1),
    METHOD_VARIABLE_TABLE_WITH_GENERIC(6, 5),

    OBJECT_REFERENCE_TYPE(9, 1),
    OBJECT_GET_VALUES(9, 2),
    OBJECT_DISABLE_COLLECTION(9, 7),
    OBJECT_ENABLE_COLLECTION(9, 8),
    OBJECT_IS_COLLECTED(9, 9),
    STRING_VALUE(10, 1),

    THREAD_NAME(11, 1),
    THREAD_RESUME(11, 3),
    THREAD_STATUS(11, 4),
    THREAD_GROUP(11, 5),
    THREAD_FRAMES(11, 6),
    THREAD_FRAME_COUNT(11, 7),
    THREAD_SUSPEND_COUNT(11, 12),

    GROUP_NAME(12, 1),
    GROUP_PARENT(12, 2),
    GROUP_CHILDREN(12, 3),

    ARRAY_LENGTH(13, 1),
    ARRAY_GET_VALUES(13, 2),

    REQUEST_SET(15, 1),
    REQUEST_CLEAR(15, 2),

    FRAME_GET_VALUES(16, 1),
    FRAME_THIS_OBJECT(16, 3),

    EVENT_COMPOSITE(64, 100);

    /** Both numbers, as a packet's header has them. */
    final int code;

    Command(int set, int number) {
        code = set << Byte.SIZE | number;
    }

    static Command of(int code) {
        for (Command command : values()) {
            if (command.code == code) {
                return command;
            }
        }
        throw new Packet.Refusal(Packet.Refusal.NOT_IMPLEMENTED);
    }
}
