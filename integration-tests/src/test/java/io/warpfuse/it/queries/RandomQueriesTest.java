package io.warpfuse.it.queries;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class RandomQueriesTest {
    @Test
    void giveSparksRowsErrorsAndEffects() throws Exception {
        Totals summary = new Queries("0", "99", "--processes", "1").run();

        assertThat(summary.results()).hasSize(100);
        assertThat(summary.passed())
                .as("%s%nEach failure is printed above.", summary)
                .isTrue();
    }

    /** Its rows are blocked by an effect, and then filled again from a later one on. */
    @Test
    void aProbeTakesNoRowWhoseArgumentsHaveGone() throws Exception {
        Totals summary = new Queries("4666", "4666", "--processes", "1").run();

        assertThat(summary.passed()).as("%s", summary).isTrue();
    }
}
