package io.warpfuse.compiler.ir;

/**
 * What a value computes. The comment gives its subject in brackets, then its inputs. No operation throws: null,
 * bounds and type checks are branches before it. An operation may still bail out.
 */
public enum Op {
    /** Belongs to no block. */
    CONSTANT(Effect.NONE),
    /** Of a block; the entry block's are the method's. */
    PARAMETER(Effect.NONE),
    /** [Arithmetic] operands. */
    ARITHMETIC(Effect.NONE),
    /** [MathFunction] operands. */
    MATH(Effect.NONE),
    /** A NaN's bits are about to be read. A program that has this computes every NaN by the rules of {@link Nans}. */
    SHOW_NAN(Effect.WRITES),

    /** Two references. */
    SAME(Effect.NONE),
    /** [class] an object that is not null. */
    HAS_CLASS(Effect.NONE),
    /** [class] an object or null. */
    INSTANCE_OF(Effect.NONE),
    /** An object: its {@code Class}. */
    GET_CLASS(Effect.NONE),
    /** An object: whether the row made it. */
    IS_LOCAL(Effect.NONE),
    /** An object of the image. */
    IDENTITY_HASH(Effect.NONE),
    /** An object that the row made: a number that no other has. From here on the row's objects do not move. */
    LOCAL_HASH(Effect.WRITES),
    /** Whether the row has asked for such a number. */
    HAS_LOCAL_HASHES(Effect.WRITES),

    /** [class]. */
    NEW(Effect.READS),
    /** [array class] length. */
    NEW_ARRAY(Effect.READS),
    /** An array, length: a new array of the same class. */
    NEW_ARRAY_LIKE(Effect.READS),
    /** An object or array. */
    CLONE(Effect.READS),
    /** [Boxing] a primitive: what {@code valueOf} returns. */
    BOX(Effect.READS),

    /** [class]: goes on only if the class is initialized. */
    REQUIRE_INITIALIZED(Effect.WRITES),
    /** [field]. */
    GET_STATIC(Effect.NONE),
    /** [field] object. */
    GET_FIELD(Effect.READS),
    /** [field] object, value. Bails out if it would change a shared object. */
    PUT_FIELD(Effect.WRITES),
    /** [field] object, value. Does nothing to a shared object. */
    PUT_CACHE(Effect.WRITES),
    /** An array. */
    ARRAY_LENGTH(Effect.NONE),
    /** [Storage] array, index. A primitive array may be read as if it held another primitive. */
    ARRAY_LOAD(Effect.READS),
    /** [Storage] array, index, value. */
    ARRAY_STORE(Effect.WRITES),
    /** Array, reference: bails out if the array cannot hold it. */
    REQUIRE_STORABLE(Effect.WRITES),
    /** As {@code System.arraycopy}, but bails out where that throws. */
    ARRAY_COPY(Effect.WRITES),

    /** [method] arguments. If it throws and its block does not end in a catch, the row bails out. */
    CALL(Effect.WRITES),
    /** [method] receiver, arguments. Specializing turns it into class tests and direct calls. */
    CALL_VIRTUAL(Effect.WRITES),
    /** [method] arguments. The result depends on them alone, so specializing uses results that the JVM gave. */
    CALL_REMEMBERED(Effect.WRITES),
    /** [method] a member or a handle, arguments. Specializing turns it into tests of that object, and direct accesses. */
    CALL_REFLECTED(Effect.WRITES),
    /** An exception: makes it the one in flight. */
    RAISE(Effect.WRITES),
    /** Takes the exception in flight. */
    CAUGHT(Effect.WRITES),

    /** Column. */
    COLUMN_IS_NULL(Effect.NONE),
    /** [Storage] column. */
    COLUMN_VALUE(Effect.NONE),
    /** Column. */
    COLUMN_LENGTH(Effect.NONE),
    /** [Storage] column, offset within the row's value. */
    COLUMN_READ(Effect.NONE),
    /** Column, offset, a new byte array to fill. */
    COLUMN_COPY(Effect.WRITES),
    /** Column, offset, a byte array: whether the row's value has the same bytes there. */
    COLUMN_MATCHES(Effect.READS),
    SET_NULL(Effect.WRITES),
    /** Bits. */
    SET_BITS(Effect.WRITES),
    /** Byte array, length. */
    SET_BYTES(Effect.WRITES),
    /** [DeviceCode]: reads the row's arguments, and sets its result or bails out. */
    HAND_WRITTEN(Effect.WRITES),

    /** An object, whose monitor is taken, or a lock's stand-in. Only a replay needs it: no other thread sees a row. */
    LOCK(Effect.WRITES),
    /** An object, whose monitor is released. */
    UNLOCK(Effect.WRITES),
    /** The addresses of the shared locks that the row holds, the outer in the low half. Bails out if there are more than two. */
    HELD_LOCKS(Effect.WRITES),
    /** An object: bails out if it has a blank. */
    REQUIRE_NO_BLANKS(Effect.WRITES),
    /** The object that keeps the row's journal. From here on the row may write to scratch. */
    OPEN_JOURNAL(Effect.WRITES),
    /** From here on the row may fill blanks. Specializing removes it unless a row has. */
    WATCH_BLANKS(Effect.WRITES),
    /** That object. */
    JOURNAL(Effect.READS),
    /** [class of stand-in] an object, the key that it is asked for or null: the object's stand-in, or null. */
    STAND_IN(Effect.NONE),
    /** An object of the image: where it is. */
    ADDRESS(Effect.NONE),
    /**
     * Array of longs, how many, whether writes are forbidden, whether fills are: bails out if the row left more than scratch
     * and blanks changed, and otherwise makes its result one with these entries and the places that it wrote.
     */
    CLOSE_JOURNAL(Effect.WRITES),

    /** Begins a region of the row's heap, and gives it. {@code collector.cuh} explains regions. */
    OPEN_REGION(Effect.WRITES),
    /** Region, then every reference that may be into it: frees it if nothing reaches it. */
    CLOSE_REGION(Effect.WRITES),
    /** Region: ends it and frees nothing. */
    LEAVE_REGION(Effect.WRITES),
    /** A region's start: the heap's top if it is time to collect from there, else 0. */
    CROWDED_TOP(Effect.WRITES),
    /** Start, top, a reference: what it will be after the collection. */
    KEEP(Effect.WRITES),
    /** Start, top: ends the collection, and gives the start for the next. */
    COMPACT(Effect.WRITES),

    /** Counts one turn of a loop against the row's budget. */
    TICK(Effect.WRITES),
    /** The same for a loop over an array, which ends soon without being interrupted. */
    BRIEF_TICK(Effect.WRITES),
    /** Charges the function's remaining ticks, as it returns. */
    SETTLE_TICKS(Effect.WRITES),
    /** Counts a recursive call, and bails out if there are too many. */
    CHECK_DEPTH(Effect.WRITES),
    /** The same, and bails out too if the stack is nearly full. */
    CHECK_STACK(Effect.WRITES);

    private enum Effect {
        NONE,
        READS,
        WRITES
    }

    private final Effect effect;

    Op(Effect effect) {
        this.effect = effect;
    }

    /** Whether the same inputs always give the same result within a row. */
    public boolean isPure() {
        return effect == Effect.NONE;
    }

    public boolean isCall() {
        return this == CALL || this == CALL_VIRTUAL || this == CALL_REMEMBERED || this == CALL_REFLECTED;
    }

    public boolean isTick() {
        return this == TICK || this == BRIEF_TICK;
    }

    /** Whether it must run even if its result is unused. */
    public boolean hasEffect() {
        return effect == Effect.WRITES;
    }
}
