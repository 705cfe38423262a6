package io.warpfuse.bridge.device;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class MemoryPoolTest {
    private static final long CAP = 1 << 20;

    private final AtomicLong nextAddress = new AtomicLong();
    private final AtomicLong held = new AtomicLong();
    private final AtomicLong mostHeld = new AtomicLong();
    private long systemBytes = Long.MAX_VALUE;

    private final MemoryPool pool = new MemoryPool("test", CAP, bytes -> {
        if (held.get() + bytes > systemBytes) {
            return Optional.empty();
        }
        mostHeld.accumulateAndGet(held.addAndGet(bytes), Math::max);
        return Optional.of(new MemoryPool.Block(nextAddress.getAndAdd(bytes), bytes, () -> held.addAndGet(-bytes)));
    });

    @Test
    void reusesABlockForASimilarSize() {
        Memory first = pool.allocate(100_000);
        first.close();
        assertThat(pool.allocate(101_000).address()).isEqualTo(first.address());
    }

    @Test
    void wastesAtMostAQuarter() {
        for (long bytes = 16_384; bytes <= CAP; bytes += 997) {
            try (Memory memory = pool.allocate(bytes)) {
                assertThat(memory.size()).isBetween(bytes, bytes + bytes / 4);
            }
        }
    }

    @Test
    void freesIdleBlocksBeforeItRefuses() {
        pool.allocate(CAP / 2).close();
        try (Memory all = pool.allocate(CAP)) {
            assertThat(mostHeld).hasValue(all.size());
            assertThatThrownBy(() -> pool.allocate(1))
                    .hasMessage("4096 more bytes of test memory would pass its cap of 1048576, with 1048576 in use");
        }
    }

    @Test
    void freesIdleBlocksWhenTheSystemIsFull() {
        systemBytes = CAP / 2;
        pool.allocate(CAP / 4).close();
        pool.allocate(CAP / 2).close();
        assertThatThrownBy(() -> pool.allocate(CAP)).hasMessage("out of test memory: 1048576 bytes wanted");
        systemBytes = CAP;
        assertThat(pool.allocate(CAP).size()).isEqualTo(CAP);
    }

    @Test
    void closingTwiceReturnsABlockOnce() {
        Memory memory = pool.allocate(1);
        memory.close();
        memory.close();
        assertThat(pool.allocate(1).address()).isNotEqualTo(pool.allocate(1).address());
    }

    @Test
    void refusesImpossibleSizes() {
        assertThatThrownBy(() -> pool.allocate(-1)).hasMessage("cannot allocate -1 bytes of test memory");
        assertThatThrownBy(() -> pool.allocate(Long.MAX_VALUE)).hasMessageContaining("would pass its cap");
    }

    @Test
    void aClosedPoolFreesBlocksAsTheyComeBack() {
        Memory open = pool.allocate(4096);
        pool.allocate(8192).close();
        pool.close();
        assertThat(held).hasValue(4096);
        open.close();
        assertThat(held).hasValue(0);
    }

    @Test
    void threadsNeverShareABlockOrPassTheCap() {
        Set<Long> inUse = ConcurrentHashMap.newKeySet();
        IntStream.range(0, 4).parallel().forEach(thread -> {
            for (long request = 0; request < 20_000; request++) {
                try (Memory memory = pool.allocate((request * 7919 + thread) % (CAP / 4))) {
                    assertThat(inUse.add(memory.address())).isTrue();
                    inUse.remove(memory.address());
                }
            }
        });
        assertThat(mostHeld.get()).isLessThanOrEqualTo(CAP);
    }
}
