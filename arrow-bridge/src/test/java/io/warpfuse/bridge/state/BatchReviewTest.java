package io.warpfuse.bridge.state;

import static org.assertj.core.api.Assertions.assertThat;

import io.warpfuse.bridge.policy.Allowance;
import io.warpfuse.bridge.policy.Policy;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class BatchReviewTest {
    private static final class LiveObjects implements Reading {
        long cost = 1;
        boolean changed;
        boolean dropped;
        boolean outdated;
        boolean filled;

        @Override
        public boolean hasFilledBlanks() {
            return filled;
        }

        @Override
        public long checkCost() {
            return cost;
        }

        @Override
        public boolean isCurrent() {
            return !changed;
        }

        @Override
        public boolean dropIfStale() {
            return changed;
        }

        @Override
        public boolean isWorthRenewing() {
            return outdated;
        }

        @Override
        public void drop() {
            dropped = true;
        }
    }

    private final LiveObjects read = new LiveObjects();
    private final BatchReview review = new BatchReview();

    private Verdict review() {
        return review.review(read, 0, new Allowance(8, Policy.mostReads(10)), false, () -> false);
    }

    @Test
    void resultsAreKeptOnlyWhileNothingHasChanged() {
        assertThat(review()).isEqualTo(Verdict.KEEP);
        read.changed = true;
        for (int time = 0; time < 8; time++) assertThat(review()).isEqualTo(Verdict.RECOMPUTE);
        assertThat(review()).isEqualTo(Verdict.DISCARD);
        assertThat(review.discarded()).isPresent();
    }

    @Test
    void whatIsTooCostlyToCheckIsNotTrusted() {
        read.cost = 15_000;
        assertThat(List.of(review(), review(), review())).containsExactly(Verdict.KEEP, Verdict.KEEP, Verdict.DISCARD);
        assertThat(read.dropped).as("so that the next batch reads it anew").isTrue();
    }

    @Test
    void checksThatCostMoreThanTheRowsGainEndABatchEarly() {
        read.cost = 100_000;
        assertThat(firstDiscardedRow(100)).isLessThan(1000);
        assertThat(firstDiscardedRow(5000)).isGreaterThan(50_000);
    }

    private int firstDiscardedRow(int rowsForABailOut) {
        BatchReview batch = new BatchReview();
        int row = 0;
        while (row <= 50_000
                && batch.review(read, row, new Allowance(8, Policy.reads(false, row, 50_000, 500)), false, () -> false)
                        == Verdict.KEEP) row += rowsForABailOut;
        return row;
    }

    @Test
    void blockedRowsAreTriedEverMoreRarely() {
        AtomicInteger probes = new AtomicInteger();
        for (int row = 0; row < 100; row++)
            review.review(null, 0, new Allowance(8, Policy.mostReads(10)), false, () -> probes.incrementAndGet() < 0);
        assertThat(probes).hasValue(7);
    }

    @Test
    void whereChangesKeepComingOnlyAWindowIsComputedAndItGrowsOnceTheyEnd() {
        BatchReview large = new BatchReview();
        read.changed = true;
        List<Integer> ends = new ArrayList<>();
        for (int row = 1; row <= 5; row++) {
            large.review(read, row, new Allowance(100, Policy.mostReads(100_000)), false, () -> false);
            ends.add(large.endRow(100_000));
        }
        assertThat(ends).containsExactly(100_000, 100_000, 67, 100_000, 69);
        read.changed = false;
        assertThat(large.review(read, 68, new Allowance(100, Policy.mostReads(100_000)), false, () -> false))
                .isEqualTo(Verdict.KEEP);
        assertThat(large.review(read, 70, new Allowance(100, Policy.mostReads(100_000)), false, () -> false))
                .isEqualTo(Verdict.RECOMPUTE);
        assertThat(large.endRow(100_000)).isEqualTo(70 + 256);
    }

    @Test
    void anOutdatedMemoIsReadAgainOnlyWhileThatIsAffordable() {
        read.outdated = true;
        for (int time = 0; time < 8; time++) assertThat(review()).isEqualTo(Verdict.RECOMPUTE);
        assertThat(review()).isEqualTo(Verdict.KEEP);
    }

    @Test
    void fillsVoidNothingUntilManyRowsHaveMetThem() {
        BatchReview large = new BatchReview();
        read.filled = true;

        for (int row = 100; row < 3000; row += 100)
            assertThat(large.review(read, row, new Allowance(8, Policy.mostReads(100_000)), false, () -> false))
                    .isEqualTo(Verdict.KEEP);
        int row = 3000;
        while (large.review(read, row, new Allowance(8, Policy.mostReads(100_000)), false, () -> false) == Verdict.KEEP)
            row++;

        assertThat(row).isBetween(3050, 3100);
        assertThat(read.dropped).isTrue();
    }

    @Test
    void refillingTheOutputIsNoSignOfAChange() {
        for (int time = 0; time < 100; time++)
            assertThat(review.review(read, 0, new Allowance(8, Policy.mostReads(10)), true, () -> false))
                    .isEqualTo(Verdict.RECOMPUTE);
    }
}
