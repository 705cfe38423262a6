package io.warpfuse.bridge.launch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.warpfuse.bridge.device.Device;
import io.warpfuse.bridge.device.DeviceOptions;
import io.warpfuse.bridge.device.Devices;
import io.warpfuse.bridge.device.Memory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class SchedulerTest {
    private static final long MIB = 1 << 20;

    private final Device device = Devices.openHost(DeviceOptions.defaults().withCaps(MIB, 64 * MIB));
    private final Scheduler scheduler = new Scheduler(device, Duration.ZERO);

    @AfterEach
    void close() {
        device.close();
    }

    @Test
    void everyExpectedLaunchGetsAnEqualShare() {
        List<Scheduler.Heaps> leases = new ArrayList<>();
        for (int task = 0; task < 4; task++) leases.add(scheduler.lease(1000 * MIB, 4, MIB));
        assertThat(leases).allMatch(heaps -> heaps.memory().size() == 14 * MIB);
        leases.forEach(Scheduler.Heaps::close);
        assertThat(scheduler.share(1)).isEqualTo(56 * MIB);
    }

    @Test
    void blocksFromWhenSharesWereLargerLeaveNoLaunchShort() {
        List<Scheduler.Heaps> leases = new ArrayList<>();
        for (int task = 0; task < 3; task++) leases.add(scheduler.lease(1000 * MIB, 3, MIB));
        leases.forEach(Scheduler.Heaps::close);
        leases.clear();
        try (Memory image = device.allocateDevice(12 * MIB)) {
            for (int task = 0; task < 4; task++) leases.add(scheduler.lease(1000 * MIB, 4, MIB));
            assertThat(leases).allMatch(heaps -> heaps.memory().size() == 10 * MIB);
            assertThat(image.size()).isEqualTo(12 * MIB);
        }
        leases.forEach(Scheduler.Heaps::close);
    }

    @Test
    void aLateComerTakesWhatIsLeft() {
        try (Scheduler.Heaps first = scheduler.lease(1000 * MIB, 1, MIB);
                Scheduler.Heaps second = scheduler.lease(1000 * MIB, 1, MIB)) {
            assertThat(List.of(first.memory().size(), second.memory().size())).containsExactly(56 * MIB, 7 * MIB);
            assertThatThrownBy(() -> scheduler.lease(2 * MIB, 1, 2 * MIB)).hasMessageContaining("cap");
        }
    }

    @Test
    @Timeout(60)
    void anIdleDeviceGetsItsMemoryBack() throws InterruptedException {
        scheduler.enter();
        scheduler.lease(MIB, 1, MIB).close();
        assertThat(device.usage().device().idleBytes()).isEqualTo(MIB);
        scheduler.leave();
        while (device.usage().device().heldBytes() > 0) Thread.sleep(1);
    }
}
