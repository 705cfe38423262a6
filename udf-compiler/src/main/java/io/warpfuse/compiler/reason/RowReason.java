package io.warpfuse.compiler.reason;

import static io.warpfuse.compiler.reason.Wording.lasting;
import static io.warpfuse.compiler.reason.Wording.passing;

/** What a row does that a kernel leaves to the JVM.  */
public enum RowReason implements ReasonCode {
    NOT_INITIALIZED(passing(
            "uses {class}, which is not initialized yet",
            "Nothing: the JVM initializes the class on the first row that needs it, and the kernel is tried"
                    + " again. For explain to see past it, have that done first.")),
    STATE_NOT_READY(passing(
            "uses state that is not initialized yet",
            "Nothing: the JVM sets the function up on its first row, and the kernel is tried again.")),
    FILLS_CACHE(passing(
            "{effect}, to fill a cache",
            "Nothing: the JVM fills the cache on the first row that needs it, and the kernel is tried"
                    + " again. For explain to see past it, have that done first.")),
    NOT_IN_PROFILE(
            passing("takes a path that no sampled row took", "Nothing: the kernel is rebuilt if such rows recur.")),
    UNEXPECTED_THROW(passing(
            "throws where no sampled row did",
            "Nothing: the kernel is rebuilt if such rows recur and catch the exception.")),
    BAILS_OUT(lasting(
            "throws, has an effect, or takes a path that no sampled row took",
            "Run explain over such rows, since a kernel does not say where they stop.")),
    THROWS(lasting(
            "throws {exception}", "Nothing: the JVM runs such a row itself, so that the exception is the same.")),
    INVALID_OPERATION(
            lasting("{operation}, which is not valid", "Check the arguments first, rather than catch the exception.")),

    WRITES_FIELD(lasting(
            "writes the field {class}.{field} of an object that outlives the row",
            "Keep what changes in local variables and new objects, not in fields, statics or captured objects.")),
    WRITES_STATIC_FIELD(lasting(
            "writes the static field {class}.{field}",
            "Keep what changes in local variables and new objects, not in fields, statics or captured objects.")),
    WRITES_ARRAY(lasting(
            "writes to an array that outlives the row",
            "Make the array, or the object that holds it, inside the UDF.")),
    UPDATES_FIELD(lasting(
            "writes the field {class}.{field} of an object that outlives the row, after reading it",
            "Set a reused field before each row reads it, or use a local variable.")),
    READS_EARLIER_ROW(lasting(
            "reads what an earlier row left in {place}",
            "Reset a reused object before each row reads it, or make a new one.")),
    SETS_THREAD_LOCAL(lasting(
            "leaves a new value in a ThreadLocal", "Set it before each row reads it, or use a local variable.")),
    READS_CHANGING_OBJECT(lasting(
            "uses a {class} that rows keep changing, other than to add to it or to look up one key",
            "Read a counter, and a memo's size or contents, only after the query or in few rows.")),
    UNBALANCED_LOCK(lasting(
            "takes a Lock while it holds another, or does not release it",
            "Take one lock at a time, and release it in a finally block.")),
    SYNCHRONIZER(lasting(
            "uses a semaphore or a latch, or a lock other than by lock and unlock",
            "Use synchronized, or plain lock and unlock.")),
    TASK_PROGRESS(lasting(
            "reads how far its task has come, such as its input file or its metrics",
            "Pass the value in as an argument, as with input_file_name().")),
    UNUSUAL_ENTRY(
            lasting(
                    "has {what} for a memo or an accumulator",
                    "Nothing, if the memo fills up in time. Otherwise use strings and numbers for keys and values, and add one entry in a row, last.")),
    MEMO_WITH_SCRATCH(lasting(
            "uses both a memo that keeps changing and an object that it reuses", "Make that object inside the UDF.")),
    EFFECT_WITH_NO_TURN(lasting(
            "changes a reused object, a counter or a memo, for a value that Spark may not use exactly once",
            "Compute a key of a sort, shuffle or join in a column of its own, or make the object inside the UDF.")),
    WRITES_MANY_OBJECTS(
            lasting("writes to too many objects that outlive the row", "Make those objects anew for each row.")),
    WRITES_LARGE_ARRAY(lasting(
            "writes to a large array that outlives the row",
            "Make an array of the size that the row needs, rather than reuse a large one.")),
    ATOMIC_UPDATE(lasting(
            "makes an atomic update that does not find what it expects",
            "Use plain local variables: no other thread sees a row's own objects.")),
    REORDERS_CACHE(lasting(
            "writes the order of use to an LRUMap", "Use a map that reading does not change, such as a HashMap.")),

    NATIVE_METHOD(lasting(
            "calls the native method {method}",
            "Move this call (I/O, logging, a clock, native code) out of the UDF, or to a path that few rows take.")),
    REFLECTION(lasting(
            "calls the native method {method}, for reflection", "Ask once, outside the UDF, and capture the answer.")),
    UNUSUAL_REFLECTION(lasting("uses reflection {how}", "Call the method, or use the field, directly.")),
    METHOD_HANDLE(lasting(
            "uses a method handle or a var handle {how}",
            "Keep a plain handle in a static final field, or use the member directly.")),
    NOT_CONSTANT(lasting(
            "calls {method} with arguments that are not constant, or that it rejects",
            "Compute the value once, outside the UDF, and capture it.")),
    GENERIC_TYPE(lasting(
            "has Jackson resolve a generic type", "Build the JavaType once, outside the UDF, or read into a tree.")),
    FINALIZER(lasting(
            "makes an object of {class}, which has a finalizer",
            "Make that object outside the UDF, or remove its finalize method.")),
    CLEANER(lasting(
            "registers an object with a Cleaner", "Make that object outside the UDF, or do without the Cleaner.")),
    RAW_MEMORY(lasting("accesses raw memory {how}", "Use plain arrays, within their bounds.")),
    UNUSUAL_CALENDAR(lasting(
            "uses an unusual calendar, or a reused one in an unusual way",
            "Use java.time, or a new GregorianCalendar with a time zone.")),
    ZONE_NAME(lasting("parses a time zone's name with a SimpleDateFormat", "Use java.time, or offsets such as +0100.")),
    UNUSUAL_DIGEST(lasting("uses {digest}", "Use the JDK's own digests.")),

    UNUSUAL_CIPHER(lasting(
            "uses a cipher, a MAC or a signature {how}",
            "Nothing, if such rows are few. Use the JDK's own provider, and check keys first.")),
    SECURE_RANDOM(lasting("uses a SecureRandom", "Pass the nonce, or other random bytes, in as an argument.")),
    UNUSUAL_INFLATER(lasting(
            "inflates {how}",
            "Nothing, if such rows are few. Make an Inflater for each row, and do without a preset dictionary.")),
    CURRENT_TIME(lasting(
            "reads the current time from a {class}", "Set the time before you read it, or pass it in as an argument.")),
    TWO_DIGIT_YEAR(lasting(
            "parses a two-digit year, which depends on the current time",
            "Call set2DigitYearStart, or parse with java.time.")),
    EXCEPTION_DETAILS(
            lasting("reads {detail}", "Test for the bad value, rather than read the exception that it causes.")),
    IDENTITY_HASH(lasting(
            "takes the identity hash of a new object, or goes through a table of such keys",
            "Give the class a hashCode of its own, or use a LinkedHashMap.")),
    COMPARES_IDENTITY(lasting(
            "asks whether two equal byte arrays, big numbers or zone transitions are one object",
            "Compare their values, with Arrays.equals, equals or compareTo.")),
    LAMBDA_CLASS(lasting("takes the class of a lambda", "Use a named class where the class matters.")),
    SHARED_STRINGS(lasting(
            "calls {method}, whose strings only the JVM has",
            "Call it once, outside the UDF, and capture the result.")),
    NAN_BITS(lasting(
            "returns or reads a NaN whose bits only the JVM knows",
            "Test for the bad value first, and return null or the constant Double.NaN.")),

    OUT_OF_HEAP(lasting(
            "holds more memory than a row may, which is at most {limit} bytes",
            "Keep fewer or smaller objects alive at a time in each row.")),
    OUT_OF_STACK(lasting("nests calls too deeply", "Turn the recursion into a loop.")),
    OUT_OF_STEPS(lasting("takes more steps than a row may", "Bound its loops, or spread the work over more rows.")),
    RUNS_LONG(lasting("runs too long", "Bound its loops, or spread the work over more rows.")),
    LEFT_TO_TWIN(lasting("is left to its twin", "Nothing, if its CUDA is meant to call wf::use_twin() for such rows."));

    private final Wording wording;

    RowReason(Wording wording) {
        this.wording = wording;
    }

    @Override
    public Wording wording() {
        return wording;
    }

    @Override
    public boolean isPredicate() {
        return true;
    }
}
