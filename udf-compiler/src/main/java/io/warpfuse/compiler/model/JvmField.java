package io.warpfuse.compiler.model;

import java.lang.invoke.MethodHandle;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.FieldNode;

/** A declared field, with the means to read its live value. There is one instance for each. */
public final class JvmField {
    private static final Set<String> CACHES = Set.of(
            "java/lang/String.hash",
            "java/lang/String.hashIsZero",
            "java/lang/Enum.hash",
            "java/lang/ref/SoftReference.timestamp",
            "java/math/BigDecimal.precision",
            "java/math/BigDecimal.stringCache",
            "java/math/BigInteger.bitCountPlusOne",
            "java/math/BigInteger.bitLengthPlusOne",
            "java/math/BigInteger.lowestSetBitPlusTwo",
            "java/math/BigInteger.firstNonzeroIntNumPlusTwo",
            "java/math/BigInteger.magBitLengthPlusOne",
            "java/math/BigInteger.numberOfTrailingZeroIntsPlusTwo",
            "java/time/ZoneOffset.rules",
            "java/util/Locale.hashCodeValue",
            "sun/util/locale/BaseLocale.hash",
            "scala/math/BigInt._bigInteger");

    /** The methods that fill the caches which hold an object. */
    private static final Map<String, String> FILLERS = Map.of(
            "java/math/BigDecimal.stringCache", "toString",
            "java/time/ZoneOffset.rules", "getRules",
            "scala/math/BigInt._bigInteger", "bigInteger");

    private final JvmClass owner;
    private final boolean cache;
    private final FieldNode node;
    private final Storage storage;
    private volatile int slot = -1;
    private volatile long liveOffset = -1;
    private volatile @Nullable MethodHandle staticGetter;
    private volatile @Nullable MethodHandle filler;

    JvmField(JvmClass owner, FieldNode node) {
        this.owner = owner;
        this.node = node;
        this.cache = CACHES.contains(owner.name() + "." + node.name);
        this.storage = Storage.of(Type.getType(node.desc));
    }

    public JvmClass owner() {
        return owner;
    }

    public String name() {
        return node.name;
    }

    public String descriptor() {
        return node.desc;
    }

    public Storage storage() {
        return storage;
    }

    public boolean isStatic() {
        return (node.access & Opcodes.ACC_STATIC) != 0;
    }

    public boolean isFinal() {
        return (node.access & Opcodes.ACC_FINAL) != 0;
    }

    /**
     * Whether this only remembers what can be computed again, in code that is written to lose the race to store it.
     * Dropping such a store changes no result.
     */
    public boolean isCache() {
        return cache;
    }

    /** Its place among {@link JvmClass#instanceFields}, in its own class and in every subclass. */
    public int slot() {
        if (slot < 0) slot = owner.instanceFields().indexOf(this);
        return slot;
    }

    /** Where HotSpot keeps this instance field. */
    public long liveOffset() {
        if (liveOffset < 0) liveOffset = JvmAccess.fieldOffset(owner.requireLive(), node.name);
        return liveOffset;
    }

    /** Reads a primitive field of {@code holder}; for a static one, whose class must be initialized, that is null. */
    public long readBits(@Nullable Object holder) {
        return holder == null
                ? Bits.unbox(Objects.requireNonNull(readStatic()))
                : Bits.read(holder, liveOffset(), storage);
    }

    public @Nullable Object readReference(@Nullable Object holder) {
        if (holder == null) return readStatic();
        Object reference = JvmAccess.UNSAFE.getObject(holder, liveOffset());
        return reference == null && cache ? fill(holder) : reference;
    }

    /** A kernel cannot store the object, and so would make a new one where the JVM gives the same again. */
    private @Nullable Object fill(Object holder) {
        // A subclass's method is the user's code.
        if (holder.getClass() != owner.requireLive()) return null;
        MethodHandle method = filler;
        if (method == null) {
            method = JvmAccess.handle(
                    owner.requireLive(), Objects.requireNonNull(FILLERS.get(key())), "()" + node.desc, false);
            filler = method;
        }
        return JvmAccess.invoke(method, holder);
    }

    private @Nullable Object readStatic() {
        MethodHandle getter = staticGetter;
        if (getter == null) {
            getter = JvmAccess.staticGetter(owner.requireLive(), node.name, node.desc);
            staticGetter = getter;
        }
        return JvmAccess.get(getter);
    }

    /** As {@code java/lang/String.hash}. */
    public String key() {
        return owner.name() + "." + node.name;
    }

    @Override
    public String toString() {
        return owner + "." + node.name;
    }
}
