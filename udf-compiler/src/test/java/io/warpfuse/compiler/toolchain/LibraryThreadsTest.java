package io.warpfuse.compiler.toolchain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

// A fault here is a deadlock.
@Timeout(120)
class LibraryThreadsTest {
    private final LibraryThreads threads = new LibraryThreads();

    @Test
    void buildsInTurnShareOneThread() {
        Thread first = threads.run(Thread::currentThread);
        for (int build = 0; build < 20; build++) {
            awaitIdle(first);
            assertThat(CompletableFuture.supplyAsync(() -> threads.run(Thread::currentThread), CompileThread::execute)
                            .join())
                    .isSameAs(first);
        }
        assertThat(first.isDaemon()).isTrue();
    }

    @Test
    void aThreadOutlastsARefusal() {
        Thread first = threads.run(Thread::currentThread);
        awaitIdle(first);
        assertThatThrownBy(() -> threads.run(() -> {
                    throw new ToolchainException("refused");
                }))
                .hasMessage("refused");
        awaitIdle(first);
        assertThat(threads.run(Thread::currentThread)).isSameAs(first);
    }

    @Test
    void callsThatDoNotReturnHoldUpNoOther() {
        CompletableFuture<String> never = new CompletableFuture<>();
        for (int call = 0; call < 40; call++) {
            Thread.currentThread().interrupt();
            assertThatThrownBy(() -> threads.run(never::join)).hasMessage("interrupted while waiting for the compiler");
            assertThat(Thread.interrupted()).isTrue();
        }
        assertThat(threads.run(() -> "built")).isEqualTo("built");
        never.complete("");
    }

    @Test
    void aThreadDoesNotKeepTheClassesOfItsFirstCaller() throws Exception {
        WeakReference<ClassLoader> loader = callFromAUsersClass();
        for (int attempt = 0; attempt < 20 && loader.get() != null; attempt++) {
            System.gc();
        }
        assertThat(loader.get()).isNull();
    }

    public static final class UsersClass implements Executor {
        @Override
        public void execute(Runnable work) {
            work.run();
        }
    }

    private WeakReference<ClassLoader> callFromAUsersClass() throws Exception {
        URL classes = UsersClass.class.getProtectionDomain().getCodeSource().getLocation();
        try (URLClassLoader loader = new URLClassLoader(new URL[] {classes}, null)) {
            Executor user = (Executor) loader.loadClass(UsersClass.class.getName())
                    .getConstructor()
                    .newInstance();
            Thread task = new Thread(() -> user.execute(() -> threads.run(() -> "built")));
            task.setContextClassLoader(loader);
            task.start();
            task.join();
            return new WeakReference<>(loader);
        }
    }

    private static void awaitIdle(Thread thread) {
        while (thread.getState() != Thread.State.TIMED_WAITING) {
            Thread.yield();
        }
    }
}
