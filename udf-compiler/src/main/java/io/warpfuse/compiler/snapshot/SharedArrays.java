package io.warpfuse.compiler.snapshot;

import java.lang.ref.WeakReference;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/** The latest copy of each large array of primitives, which all witnesses and images of it share. */
final class SharedArrays {
    /** A smaller array costs less to copy than to share. */
    static final int LEAST_BYTES = 1 << 10;

    private static final class Latest {
        private WeakReference<Object> copy = new WeakReference<>(null);
        private CopyBudget.@Nullable Account account;
    }

    private final CopyBudget budget;

    /** An array is equal only to itself. */
    private final Map<Object, Latest> copies = Collections.synchronizedMap(new WeakHashMap<>());

    SharedArrays(CopyBudget budget) {
        this.budget = budget;
    }

    /** A copy of the array as it is now, which counts for as long as the user's account does. */
    Object copyOf(Object array, CopyBudget.Account user) {
        Latest latest = copies.computeIfAbsent(array, unused -> new Latest());
        synchronized (latest) {
            Object known = take(latest, array, user);
            if (known != null) return known;
            CopyBudget.Account account = budget.open();
            user.include(account);
            account.charge(Elements.bytesOf(array));
            Object copy = Elements.copyOf(array);
            latest.copy = new WeakReference<>(copy);
            latest.account = account;
            return copy;
        }
    }

    /** The same, if the copy of another array will do. */
    @Nullable
    Object copyOfEqual(Object other, Object array, CopyBudget.Account user) {
        Latest latest = copies.get(other);
        if (latest == null) return null;
        synchronized (latest) {
            return take(latest, array, user);
        }
    }

    private static @Nullable Object take(Latest latest, Object array, CopyBudget.Account user) {
        Object copy = latest.copy.get();
        CopyBudget.Account account = latest.account;
        if (copy == null || account == null || !Elements.areSame(array, copy) || !account.use()) return null;
        user.include(account);
        return copy;
    }
}
