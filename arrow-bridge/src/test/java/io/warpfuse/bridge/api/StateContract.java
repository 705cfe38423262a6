package io.warpfuse.bridge.api;

import static org.assertj.core.api.Assertions.assertThat;

import io.warpfuse.bridge.reason.EngineReason;
import io.warpfuse.compiler.reason.Reason;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Calendar;
import java.util.ConcurrentModificationException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.SimpleTimeZone;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.LongUnaryOperator;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Rows that use state which outlives them must give the JVM's results, and leave that state as the JVM would. */
abstract class StateContract extends EngineFixture {
    private static long[] rows(long seed, int count) {
        return new Random(seed).longs(count, 1, 100_000).toArray();
    }

    /** Two tasks run, with states of their own. Returns the second, which finds the kernel and an image of the first. */
    private StatefulTask agree(
            Supplier<State> states,
            Function<State, List<LongUnaryOperator>> functions,
            BiConsumer<StatefulTask, State> setUp) {
        StatefulTask task = null;
        for (int seed = 0; seed < 2; seed++) {
            long[] rows = rows(seed, 1500);
            State expected = states.get();
            State actual = states.get();
            StatefulTask plain = new StatefulTask(engine, functions.apply(expected));
            setUp.accept(plain, expected);
            task = new StatefulTask(engine, functions.apply(actual));
            setUp.accept(task, actual);
            assertThat(task.run(rows))
                    .isEqualTo(StatefulTask.onJvm(functions.apply(expected), rows, plain.unknownCode));
            assertThat(actual).hasToString(expected.toString());
            assertThat(task.reasons)
                    .noneMatch(reason -> reason.code() == EngineReason.INTERNAL_FAULT
                            || reason.code() == EngineReason.KERNEL_DIFFERS);
        }
        return task;
    }

    private StatefulTask agree(Function<State, List<LongUnaryOperator>> functions) {
        return agree(State::new, functions, (task, state) -> {});
    }

    private static void assertInKernel(StatefulTask task, long rows) {
        assertThat(task.kernelRows).as("%s", task.reasons).isGreaterThan(rows);
    }

    private static LongUnaryOperator counting(State state) {
        return state::count;
    }

    private static LongUnaryOperator filling(State state) {
        return state::fill;
    }

    private static LongUnaryOperator remembering(State state) {
        return state::remember;
    }

    @Test
    void countersGetTheRowsThatWereTakenInTheirOrder() {
        assertInKernel(agree(state -> List.of(counting(state))), 1400);
    }

    @Test
    void soDoFieldsThatRowsOnlyAddTo() {
        assertInKernel(agree(state -> List.of(state.reader::read)), 1350);
        agree(state -> List.of(state.reader::read, x -> x + state.reader.balance));
    }

    @Test
    void scratchIsLeftAsTheLastRowToWriteEachPlaceLeftIt() {
        assertInKernel(agree(state -> List.of(filling(state))), 1400);
    }

    @Test
    void aRowPaysOnlyForThePartOfALargeBufferThatItWrites() {
        Function<byte[], LongUnaryOperator> smearing = buffer -> x -> {
            // Pages that share a bucket, and copies that begin and end within words.
            int count = 1 + (int) (x % 19), first = (int) (x % 61);
            byte[] digits = Long.toString(x * x * x).repeat(20).getBytes(StandardCharsets.US_ASCII);
            for (int at = first; at < 40_000; at += 8192) System.arraycopy(digits, first % 2, buffer, at, count);
            System.arraycopy(buffer, first, buffer, 900_000 + (int) (x % 7), count);
            System.arraycopy(buffer, 8192 + first, digits, 1, count);
            return Arrays.hashCode(digits) + buffer[900_000 + (int) (x % 7) + count - 1] + buffer[32_768 + first];
        };
        byte[] expected = new byte[1 << 20];
        byte[] actual = new byte[1 << 20];
        long[] rows = rows(3, 1000);
        StatefulTask task = new StatefulTask(engine, List.of(smearing.apply(actual)));
        assertThat(task.run(rows))
                .isEqualTo(StatefulTask.onJvm(List.of(smearing.apply(expected)), rows, task.unknownCode));
        assertThat(actual).isEqualTo(expected);
        assertInKernel(task, 900);
    }

    @Test
    void aCostlyProgramIsRightWhenItsObjectsComeFromElsewhereThanInItsProfile() {
        Function<long[][], LongUnaryOperator> choosing = shared -> x -> {
            long[] scratch = shared[1];
            scratch[0] = 3 * x;
            long[][] choices = {{x, 1}, shared[0], scratch};
            // Its size makes the program a heavy one.
            long[] ballast = new long[4096 + (int) (x & 1)];
            ballast[(int) (x % 4096)] = x;
            return choices[(int) (x / 100_000)][0] + ballast[7];
        };
        for (int first = 0; first < 3; first++) {
            long[][] expected = {{5}, {0}};
            long[][] actual = {{5}, {0}};
            long[] rows = rows(first, 3000);
            for (int row = 0; row < rows.length; row++) rows[row] += (first + row / 1000) % 3 * 100_000L;
            try (KernelEngine fresh = new KernelEngine(device, Optional.empty())) {
                StatefulTask task = new StatefulTask(fresh, List.of(choosing.apply(actual)));
                assertThat(task.run(rows))
                        .isEqualTo(StatefulTask.onJvm(List.of(choosing.apply(expected)), rows, task.unknownCode));
                assertThat(actual).isDeepEqualTo(expected);
                assertInKernel(task, 2700);
            }
        }
    }

    @Test
    void threadLocalsAndPoolsAreScratchAndCountsKeepTheirPlacesAmongThem() {
        assertInKernel(
                agree(state -> List.of(x -> state.print(x) + state.inContext(x) + state.borrow(x) + state.count(x))),
                1300);
    }

    @Test
    void eachThreadHasItsOwnValue() {
        ThreadLocal<long[]> offset = new ThreadLocal<>();
        LongUnaryOperator function = x -> x + offset.get()[0];
        for (long value : new long[] {1, 2, 1}) {
            StatefulTask task = new StatefulTask(engine, List.of(function));
            CompletableFuture.runAsync(
                            () -> {
                                offset.set(new long[] {value});
                                assertThat(task.run(new long[] {10, 20})).containsExactly(10 + value, 20 + value);
                            },
                            work -> new Thread(work).start())
                    .join();
            assertThat(task.kernelRows).isEqualTo(2);
        }
    }

    @Test
    void aMemoEndsWithTheSameEntriesInTheSameOrder() {
        List<Supplier<Map<Long, Object>>> maps =
                List.of(HashMap::new, ConcurrentHashMap::new, () -> State.mostRecent(700));
        for (Supplier<Map<Long, Object>> map : maps) {
            assertInKernel(
                    agree(() -> new State(map.get()), state -> List.of(remembering(state)), (task, state) -> {}), 1000);
        }
    }

    @Test
    void anEvictionThatRunsTheUsersCodeIsTheJvms() {
        long[] evictions = new long[1];
        Map<Long, Object> counted = new LinkedHashMap<>(16, 0.75f, true) {
            @Override
            protected boolean removeEldestEntry(Map.Entry<Long, Object> eldest) {
                return size() > 50 && ++evictions[0] > 0;
            }
        };
        LongUnaryOperator function =
                x -> counted.computeIfAbsent(x % 60, key -> "v").hashCode() + evictions[0];
        List<Long> actual = new StatefulTask(engine, List.of(function)).run(rows(1, 600));
        counted.clear();
        evictions[0] = 0;
        assertThat(actual).isEqualTo(StatefulTask.onJvm(List.of(function), rows(1, 600), null));
    }

    @Test
    void soIsOneThatLooksAtACounter() {
        agree(state -> {
            Map<Long, Object> bounded = new LinkedHashMap<>(16, 0.75f, true) {
                @Override
                protected boolean removeEldestEntry(Map.Entry<Long, Object> eldest) {
                    return (state.calls.get() & 4) == 0 && size() > 1;
                }
            };
            return List.of(x -> {
                state.calls.addAndGet(x);
                return bounded.putIfAbsent(x % 700, "") == null ? 0 : 1;
            });
        });
    }

    /** What was computed from the old rules would stay in the memo for good. */
    @Test
    void aMemoThatAnotherThreadHasEmptiedGetsNothingFromBefore() {
        for (int size : new int[] {1, 400_000}) {
            long[] rules = new long[size];
            Map<Long, Object> memo = new ConcurrentHashMap<>();
            LongUnaryOperator function =
                    x -> memo.computeIfAbsent(x, key -> "v" + rules[0]).hashCode();
            StatefulTask task = new StatefulTask(engine, List.of(function));
            task.inAnotherThread = true;
            task.unknownCode = x -> {
                if (x != 700) return;
                rules[0]++;
                memo.clear();
            };
            task.run(LongStream.range(0, 1000).toArray());
            assertThat(new HashSet<>(memo.values())).containsOnly("v1");
            assertInKernel(task, 900);
        }
    }

    /** A kernel's row takes such a guard only in its own copy, and nothing would take it for the replay. */
    @Test
    void aMemoUnderAHandMadeLockIsTheJvms() {
        Map<Long, Object> seen = new HashMap<>();
        AtomicInteger busy = new AtomicInteger();
        long kernelRows = race(seen, x -> {
            while (!busy.compareAndSet(0, 1)) Thread.yield();
            Object old = seen.putIfAbsent(x, "");
            busy.set(0);
            return old == null ? 1 : 0;
        });
        assertThat(kernelRows).isLessThan(100);
    }

    @Test
    void soIsAFieldThatIsAddedToUnderOneOrWhileItsObjectIsOutOfAPool() {
        Tally tally = new Tally();
        AtomicReference<Tally> pool = new AtomicReference<>(tally);
        StatefulTask task = new StatefulTask(engine, List.of(x -> {
            Tally mine = pool.getAndSet(null);
            mine.count++;
            pool.set(mine);
            return x;
        }));
        task.run(rows(0, 500));

        assertThat(tally.count).isEqualTo(479);
        assertThat(task.kernelRows).isZero();
    }

    private static final class Tally {
        long count;
    }

    @Test
    void tasksThatShareAMemoUnderAMonitorFindEachKeyNewOnlyOnce() {
        Map<Long, Object> seen = State.mostRecent(Integer.MAX_VALUE);
        Object lock = new Object();
        long kernelRows = race(seen, x -> {
            synchronized (lock) {
                return seen.containsKey(x) || seen.put(x, "") != null ? 0 : 1;
            }
        });
        assertThat(kernelRows).isGreaterThan(10_000);
    }

    /** The lock that a row asks under is not the one that guards its change. */
    @Test
    void soDoThoseThatAskUnderAReadLockAndAddUnderTheWriteLock() {
        Map<Long, Object> seen = new HashMap<>();
        ReadWriteLock lock = new ReentrantReadWriteLock();
        long kernelRows = race(seen, x -> {
            lock.readLock().lock();
            boolean known = seen.containsKey(x);
            lock.readLock().unlock();
            if (known) return 0;
            lock.writeLock().lock();
            Object old = seen.putIfAbsent(x, "");
            lock.writeLock().unlock();
            return old == null ? 1 : 0;
        });
        assertThat(kernelRows).isGreaterThan(10_000);
    }

    /** Returns how many rows came from kernels. */
    private long race(Map<Long, Object> seen, LongUnaryOperator isNew) {
        List<StatefulTask> tasks = Stream.generate(() -> new StatefulTask(engine, List.of(isNew)))
                .limit(4)
                .toList();
        long firsts = tasks.stream()
                .map(task -> CompletableFuture.supplyAsync(
                        () -> task.run(rows(tasks.indexOf(task) / 2, 10_000)), work -> new Thread(work).start()))
                .toList()
                .stream()
                .flatMap(results -> results.join().stream())
                .mapToLong(result -> result)
                .sum();
        assertThat(new ArrayList<>(seen.keySet()).size()).isEqualTo(firsts).isEqualTo(seen.size());
        return tasks.stream().mapToLong(task -> task.kernelRows).sum();
    }

    /** It is asked for with no lock, which must not be taken to mean that it needs none. */
    @Test
    void aChangeIsReplayedUnderTheLockThatGuardsIt() throws InterruptedException {
        Map<Long, Object> memo = new HashMap<>();
        ReentrantLock lock = new ReentrantLock();
        LongUnaryOperator function = x -> {
            if (memo.containsKey(x)) return 0;
            lock.lock();
            memo.put(x, "");
            lock.unlock();
            return 1;
        };
        new StatefulTask(engine, List.of(function)).run(rows(0, 500));
        memo.clear();
        StatefulTask task = new StatefulTask(engine, List.of(function));
        Thread thread = new Thread(() -> task.run(new long[] {7}));
        lock.lock();
        thread.start();
        while (thread.isAlive() && !lock.hasQueuedThreads()) Thread.sleep(1);
        assertThat(memo).isEmpty();
        lock.unlock();
        thread.join();
        assertThat(memo).containsOnlyKeys(7L);
        assertThat(task.kernelRows).isOne();
    }

    /** Another thread may have put another memo and lock in their place. */
    @Test
    void soIsAUseOfAMemoThatHasMoved() throws InterruptedException {
        record Cache(Map<Long, Object> entries, ReentrantLock lock) {}
        Cache first = new Cache(State.mostRecent(2), new ReentrantLock());
        first.entries().putAll(Map.of(1L, "", 2L, ""));
        Cache[] current = {first};
        LongUnaryOperator function = x -> {
            if (x % 3 == 0) return 0;
            Cache cache = current[0];
            cache.lock().lock();
            Object value = cache.entries().get(x % 3);
            cache.lock().unlock();
            return value == null ? 0 : 1;
        };
        new StatefulTask(engine, List.of(function)).run(rows(0, 500));
        List<Long> order = List.copyOf(first.entries().keySet());
        StatefulTask task = new StatefulTask(engine, List.of(function));
        task.inAnotherThread = true;
        task.unknownCode = x -> current[0] = new Cache(State.mostRecent(2), new ReentrantLock());
        Thread thread = new Thread(() -> task.run(new long[] {0, order.get(0)}));
        first.lock().lock();
        thread.start();
        while (thread.isAlive() && !first.lock().hasQueuedThreads()) Thread.sleep(1);
        assertThat(first.entries().keySet()).containsExactlyElementsOf(order);
        first.lock().unlock();
        thread.join();
        assertThat(task.kernelRows).isEqualTo(2);
    }

    @Test
    void aRowFindsTheEntryThatItHasAdded() {
        assertInKernel(
                agree(state -> List.of(x -> (state.memo.putIfAbsent(x, "") == null ? 1 : 0)
                        + (x % 9 == 0 && state.memo.containsKey(x) ? 2 : 0))),
                600);
    }

    @Test
    void aMemoThatIsUsedWhileItComputesAValueStillObjects() {
        agree(
                () -> new State(State.mostRecent(700)),
                state -> List.of(x -> {
                    try {
                        return state.memo
                                .computeIfAbsent(
                                        x % 900, key -> x % 9 == 0 ? state.memo.getOrDefault(key / 2, "a") : "b")
                                .hashCode();
                    } catch (ConcurrentModificationException e) {
                        return -1;
                    }
                }),
                (task, state) -> {});
    }

    /** A new offset does not clear it, so it keeps the times at which summer began and ended under the old one. */
    @Test
    void aZoneAnswersFromItsCacheAsItDoesOnTheJvm() {
        SimpleTimeZone zone = new SimpleTimeZone(0, "Custom", Calendar.MARCH, 1, 0, 0, Calendar.OCTOBER, 1, 0, 0);
        long summer = Instant.parse("2020-03-01T00:00:00Z").toEpochMilli();
        assertThat(zone.getOffset(summer)).isEqualTo(3_600_000);
        zone.setRawOffset(3_600_000);
        List<LongUnaryOperator> functions = List.of(x -> zone.getOffset(summer + (x - 400) * 60_000));
        long[] rows = LongStream.range(0, 500).toArray();

        StatefulTask task = new StatefulTask(engine, functions);
        assertThat(task.run(rows)).isEqualTo(StatefulTask.onJvm(functions, rows, null));
        assertInKernel(task, 450);
    }

    @Test
    void lazyEntriesCostOnlyTheRowsThatFillThem() {
        assertInKernel(agree(state -> List.of(state::lookUpLazily)), 1350);
    }

    @Test
    void rowsThatKeepAJournalStillGiveMemoryBack() {
        assertInKernel(agree(state -> List.of(state::churn)), 1400);
    }

    @Test
    void keysThatAreFiledByTheirPlacesDoNotMove() {
        LongUnaryOperator function = x -> {
            Map<Object, Long> seen = new IdentityHashMap<>();
            Object[] keys = new Object[4];
            long sum = 0;
            for (int turn = 0; turn < 200; turn++) {
                long[] garbage = new long[64 + (int) (x % 8)];
                if (turn % 50 == 7) seen.put(keys[turn / 50] = garbage, x + turn);
                sum += Arrays.hashCode(garbage) + seen.getOrDefault(keys[0], 1L);
            }
            return sum;
        };

        assertInKernel(agree(state -> List.of(function)), 1400);
    }

    @Test
    void twoFunctionsMayShareScratchAndCounters() {
        assertInKernel(agree(state -> List.of(filling(state), counting(state), filling(state), counting(state))), 5400);
    }

    @Test
    void aFunctionThatReadsWhatAnotherWritesSeesEachWrite() {
        agree(state -> List.of(
                filling(state),
                counting(state),
                remembering(state),
                x -> state.last[0] + state.calls.get() + state.memo.size()));
    }

    @Test
    void unknownCodeSeesEachRowsEffectsAtOnce() {
        BiConsumer<StatefulTask, State> watch = (task, state) -> task.unknownCode =
                x -> state.lazy[0] = (state.lazy[0] + state.calls + state.last[0] + state.memo.size()).hashCode() + "";
        assertInKernel(agree(State::new, state -> List.of(counting(state), remembering(state)), watch), 2400);
        assertThat(agree(State::new, state -> List.of(filling(state)), watch).reasons)
                .contains(Reason.of(EngineReason.EFFECTS_COULD_SHOW));
    }

    @Test
    void aCallerThatCannotApplyEffectsStillGetsRowsThatPutBackWhatTheyChange() {
        StatefulTask task = agree(
                State::new,
                state -> List.of(x -> {
                    state.last[0] += x;
                    long seen = state.last[0];
                    if (x % 50 != 0) state.last[0] -= x;
                    return seen;
                }),
                (each, state) -> each.mayHaveEffects = false);

        assertInKernel(task, 1300);
    }

    @Test
    void aCallerThatCannotApplyEffectsGetsNoRowThatHasAny() {
        assertInKernel(agree(state -> List.of(counting(state))), 0);
        assertThat(agree(State::new, state -> List.of(counting(state)), (task, state) -> task.mayHaveEffects = false)
                        .kernelRows)
                .isZero();
    }
}
