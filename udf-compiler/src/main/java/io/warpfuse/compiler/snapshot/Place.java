package io.warpfuse.compiler.snapshot;

import io.warpfuse.compiler.model.JvmClass;
import io.warpfuse.compiler.model.JvmField;
import java.lang.reflect.Array;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** A part of an object, named so that it can be found in another task's copy. */
public sealed interface Place {
    /** Sets the slots or indexes that it stands for, if the object has such a place. */
    void markIn(Object holder, BitSet indexes);

    /** The object that it refers to, if the holder has such a place. */
    @Nullable
    Object follow(Object holder);

    record Field(JvmField field) implements Place {
        @Override
        public void markIn(Object holder, BitSet indexes) {
            if (isIn(holder)) indexes.set(field.slot());
        }

        @Override
        public @Nullable Object follow(Object holder) {
            return isIn(holder) ? field.readReference(holder) : null;
        }

        private boolean isIn(Object holder) {
            return JvmClass.of(holder.getClass()).isSubtypeOf(field.owner());
        }
    }

    /** Of an array of references. */
    record Element(int index) implements Place {
        @Override
        public void markIn(Object holder, BitSet indexes) {
            if (holder instanceof Object[] array && index < array.length) indexes.set(index);
        }

        @Override
        public @Nullable Object follow(Object holder) {
            return holder instanceof Object[] array && index < array.length ? array[index] : null;
        }
    }

    record AllElements() implements Place {
        @Override
        public void markIn(Object holder, BitSet indexes) {
            if (holder.getClass().isArray()) indexes.set(0, Array.getLength(holder));
        }

        @Override
        public @Nullable Object follow(Object holder) {
            return null;
        }
    }
}
