package io.warpfuse.bridge.launch;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RowOrderTest {
    @ParameterizedTest
    @ValueSource(ints = {1, 1024, 1025, 100_000, Integer.MAX_VALUE})
    void everyRowComesOnceAndNoneAfterAMuchShorterOne(int bound) {
        int[] sizes = new Random(bound).ints(5000, 0, bound).toArray();
        int[] rows = IntStream.range(0, sizes.length).filter(row -> row % 3 > 0).toArray();
        int[] ordered = RowOrder.longestFirst(rows, row -> sizes[row]);
        assertThat(IntStream.of(ordered).sorted().toArray()).isEqualTo(rows);
        for (int index = 1; index < ordered.length; index++)
            assertThat(sizes[ordered[index]] - sizes[ordered[index - 1]]).isLessThanOrEqualTo(bound / 512);
    }
}
