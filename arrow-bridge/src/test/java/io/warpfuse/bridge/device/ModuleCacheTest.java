package io.warpfuse.bridge.device;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.warpfuse.compiler.toolchain.Digest;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ModuleCacheTest {
    private final List<String> loaded = new ArrayList<>();
    private final ModuleCache<String> cache = new ModuleCache<>(2, loaded::remove);

    @Test
    void unloadsTheLeastRecentlyUsed() {
        List.of("a", "b", "a", "c").forEach(name -> lease(name).close());
        assertThat(loaded).containsExactly("a", "c");
    }

    @Test
    void keepsAModuleWhileAnyLeaseIsOpen() {
        ModuleCache<String>.Lease first = lease("a");
        ModuleCache<String>.Lease second = lease("a");
        first.close();
        first.close();
        List.of("b", "c", "d").forEach(name -> lease(name).close());
        cache.close();
        assertThat(loaded).containsExactly(second.module());
        second.close();
        assertThat(loaded).isEmpty();
        assertThatThrownBy(second::module).hasMessage("the kernel is closed");
        assertThatThrownBy(() -> lease("a")).hasMessage("the device is closed");
    }

    @Test
    void triesAFailedLoadAgain() {
        assertThatThrownBy(() -> cache.lease(Digest.of("a"), () -> {
                    throw new DeviceException("full");
                }))
                .hasMessage("full");
        assertThat(lease("a").module()).isEqualTo("a");
    }

    private ModuleCache<String>.Lease lease(String name) {
        return cache.lease(Digest.of(name), () -> {
            loaded.add(name);
            return name;
        });
    }
}
