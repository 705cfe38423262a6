package io.warpfuse.bridge.cli;

import io.warpfuse.bridge.device.DeviceException;
import io.warpfuse.compiler.toolchain.ToolchainException;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/** Runs checks, and prints a line for each as it ends, with the remedy under one that fails. */
final class Checklist {
    private final PrintStream out;
    private final List<String> failed = new ArrayList<>();

    Checklist(PrintStream out) {
        this.out = out;
    }

    <T> Optional<T> require(String name, String remedy, Supplier<T> check, Function<T, String> describe) {
        Optional<T> result = attempt(name, "FAILED", remedy, check, describe);
        if (result.isEmpty()) {
            failed.add(name);
        }
        return result;
    }

    /** A check that needs what an earlier one found. */
    <S, T> Optional<T> requireAfter(
            Optional<S> earlier, String name, String remedy, Function<S, T> check, Function<T, String> describe) {
        if (earlier.isEmpty()) {
            print("skipped", name, "an earlier check failed");
        }
        return earlier.flatMap(found -> require(name, remedy, () -> check.apply(found), describe));
    }

    /** A check whose failure does not keep UDFs off the GPU. */
    void suggest(String name, String remedy, Supplier<Object> check) {
        attempt(name, "absent", remedy, check, String::valueOf);
    }

    /** One more line under the last check. */
    void note(String detail) {
        print("", "", detail);
    }

    List<String> failed() {
        return List.copyOf(failed);
    }

    private <T> Optional<T> attempt(
            String name, String verdict, String remedy, Supplier<T> check, Function<T, String> describe) {
        try {
            T result = check.get();
            print("ok", name, describe.apply(result));
            return Optional.of(result);
        } catch (DeviceException | ToolchainException e) {
            print(verdict, name, String.valueOf(e.getMessage()));
            note(remedy);
            return Optional.empty();
        }
    }

    private void print(String verdict, String name, String detail) {
        out.printf("%-8s %-10s %s%n", verdict, name, detail);
    }
}
