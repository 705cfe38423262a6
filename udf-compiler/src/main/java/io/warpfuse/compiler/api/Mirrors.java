package io.warpfuse.compiler.api;

import io.warpfuse.compiler.abi.RowFunction;
import io.warpfuse.compiler.layout.HeapImage;
import io.warpfuse.compiler.layout.Mirror;
import io.warpfuse.compiler.reason.BuildReason;
import io.warpfuse.compiler.reason.UnsupportedCodeException;
import io.warpfuse.compiler.snapshot.CopyBudget;
import io.warpfuse.compiler.snapshot.Likeness;
import io.warpfuse.compiler.snapshot.WriteMap;
import io.warpfuse.compiler.store.Emitted;
import java.lang.ref.SoftReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One program's images of the JVM's objects. Tasks whose functions are alike get the same one. */
final class Mirrors {
    private static final int ATTEMPTS = 5;

    /** Each task's broadcast is first unfetched and then fetched, so one would always replace the other. */
    private static final int MOST_KEPT = 2;

    private final Emitted program;
    private final WriteMap writes;

    /** Newest first. They hold the user's objects, which must not outstay a shortage of memory. */
    private volatile List<SoftReference<Mirror>> kept = List.of();

    Mirrors(Emitted program, WriteMap writes) {
        this.program = program;
        this.writes = writes;
    }

    /** @param previous the function's last, which is closed here */
    Snapshot snapshot(RowFunction function, @Nullable Snapshot previous, CopyBudget budget) {
        try (previous) {
            program.code().requireCurrent();
            Optional<Snapshot> renewed = previous == null ? Optional.empty() : renew(previous, function, budget);
            if (renewed.isPresent()) return renewed.get();
        }
        // Comparing a large image takes milliseconds, and all of a stage's tasks do it at once.
        List<SoftReference<Mirror>> tried = kept;
        return adopt(tried.stream(), function, budget).orElseGet(() -> captureOnce(tried, function, budget));
    }

    /** A task that has just fetched a broadcast is like one that did so before, and need not copy the value again. */
    private Optional<Snapshot> renew(Snapshot previous, RowFunction function, CopyBudget budget) {
        Mirror own = previous.mirror();
        Stream<SoftReference<Mirror>> larger =
                kept.stream().filter(other -> bytesOf(other) > own.account().bytes());
        return adopt(larger, function, budget).or(() -> {
            own.follow(previous.image());
            return adopt(own, function, budget);
        });
    }

    private static long bytesOf(SoftReference<Mirror> reference) {
        Mirror mirror = reference.get();
        return mirror == null ? 0 : mirror.account().bytes();
    }

    private synchronized Snapshot captureOnce(
            List<SoftReference<Mirror>> tried, RowFunction function, CopyBudget budget) {
        return adopt(kept.stream().filter(mirror -> !tried.contains(mirror)), function, budget)
                .orElseGet(() -> capture(function, budget));
    }

    private Optional<Snapshot> adopt(Stream<SoftReference<Mirror>> mirrors, RowFunction function, CopyBudget budget) {
        return mirrors.flatMap(reference -> Stream.ofNullable(reference.get()))
                .flatMap(mirror -> adopt(mirror, function, budget).stream())
                .findFirst();
    }

    private Optional<Snapshot> adopt(Mirror mirror, RowFunction function, CopyBudget budget) {
        CopyBudget.Account shared = mirror.account();
        if (!shared.use()) return Optional.empty();
        try (shared) {
            for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
                HeapImage image = mirror.latest().orElse(null);
                if (image == null) break;
                try (CopyBudget.Account own = budget.open()) {
                    Optional<Likeness> alike = mirror.compare(image, function, own);
                    if (alike.isEmpty() && !mirror.isOf(function)) return Optional.empty();
                    Optional<Likeness> likeness = alike.filter(how -> how.agreesWith(image.witness()));
                    // After the comparison, which read the objects that the image was made from. Another task may be
                    // filling a cache, and a copy or a comparison made across that could be torn.
                    if (image.witness().holds() && (attempt > 0 || !isWorthFollowing(image))) {
                        return likeness.map(how -> new Snapshot(mirror, image, how, program.code(), own));
                    }
                }
                mirror.follow(image);
            }
            kept.stream().filter(reference -> reference.refersTo(mirror)).forEach(Mirrors::forget);
            return Optional.empty();
        }
    }

    private static boolean isWorthFollowing(HeapImage image) {
        return image.hasOutdatedStandIn() || image.witness().hasFilledBlanks();
    }

    private static void forget(SoftReference<Mirror> reference) {
        Mirror mirror = reference.get();
        reference.clear();
        if (mirror != null) mirror.account().stopKeeping();
    }

    private void keep(Mirror mirror) {
        List<SoftReference<Mirror>> mirrors = new ArrayList<>(List.of(new SoftReference<>(mirror)));
        mirror.account().keepIn(mirrors.get(0));
        kept.stream().filter(older -> older.get() != null).forEach(mirrors::add);
        if (mirrors.size() > MOST_KEPT) {
            boolean spent = bytesOf(mirrors.get(MOST_KEPT - 1)) < bytesOf(mirrors.get(MOST_KEPT))
                    && isStale(mirrors.get(MOST_KEPT - 1));
            forget(mirrors.remove(spent ? MOST_KEPT - 1 : MOST_KEPT));
        }
        kept = mirrors;
    }

    /** As is the image of an unfetched broadcast, once its own task has fetched that. */
    private static boolean isStale(SoftReference<Mirror> reference) {
        return Optional.ofNullable(reference.get())
                .flatMap(Mirror::latest)
                .filter(image -> image.witness().holds())
                .isEmpty();
    }

    private Snapshot capture(RowFunction function, CopyBudget budget) {
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            try (CopyBudget.Account account = budget.open()) {
                Mirror mirror = new Mirror(program.layout(), writes, function, account);
                Optional<Snapshot> snapshot = adopt(mirror, function, budget);
                if (snapshot.isPresent()) {
                    keep(mirror);
                    return snapshot.get();
                }
            }
        }
        throw new UnsupportedCodeException(BuildReason.STATE_KEEPS_CHANGING);
    }
}
