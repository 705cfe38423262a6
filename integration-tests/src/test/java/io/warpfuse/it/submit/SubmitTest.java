package io.warpfuse.it.submit;

import static org.assertj.core.api.Assertions.assertThat;

import io.warpfuse.it.harness.Backend;
import io.warpfuse.it.harness.RowCounts;
import io.warpfuse.it.harness.SparkSubmit;
import io.warpfuse.it.udfs.JobReport;
import io.warpfuse.it.udfs.ReportJob;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SubmitTest {
    @Test
    void theJarAndSettingsAloneAccelerateAnUnchangedJob(@TempDir Path folder) throws Exception {
        SparkSubmit submit = new SparkSubmit(ReportJob.class, folder);
        String[] arguments = {folder.resolve("data").toString(), "20000"};

        JobReport plain = JobReport.parse(submit.run(List.of(), arguments));
        JobReport extended = JobReport.parse(submit.run(submit.warpfuseOptions(Backend.best()), arguments));

        assertThat(plain.counts()).isEqualTo(RowCounts.NONE);
        assertThat(extended.answer()).isEqualTo(plain.answer());
        assertThat(extended.counts().kernel() + extended.counts().jvm()).isEqualTo(2 * 20_000);
        assertThat(extended.counts().kernelShare()).isGreaterThan(0.9);
    }
}
