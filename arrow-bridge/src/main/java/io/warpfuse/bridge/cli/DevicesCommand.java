package io.warpfuse.bridge.cli;

import io.warpfuse.bridge.device.DeviceException;
import io.warpfuse.bridge.device.cuda.Driver;
import io.warpfuse.bridge.device.cuda.GpuDescription;
import io.warpfuse.compiler.cli.CommandException;
import io.warpfuse.compiler.cli.Subcommand;
import io.warpfuse.compiler.cli.Terminal;
import picocli.CommandLine.Command;

@Command(name = "devices", description = "Lists the GPUs, with their architecture and memory.")
public final class DevicesCommand implements Subcommand {
    @Override
    public void run(Terminal terminal) {
        try {
            Driver.gpus().forEach(gpu -> terminal.out().println(gpu.ordinal() + ": " + describe(gpu)));
        } catch (DeviceException e) {
            throw new CommandException(String.valueOf(e.getMessage()));
        }
    }

    static String describe(GpuDescription gpu) {
        return gpu.name() + ", " + gpu.architecture().real() + ", " + (gpu.memoryBytes() >> 20) + " MiB";
    }
}
