package dev.simmer.mcp.simulation;

import static java.time.Duration.ofSeconds;

import dev.simmer.host.Approval;
import dev.simmer.sdk.Job;
import dev.simmer.sdk.Registry;
import dev.simmer.sdk.ToolCall;
import dev.simmer.sdk.ToolHook;
import dev.simmer.sdk.ToolPlugin;
import dev.simmer.sdk.ToolResult;
import dev.simmer.sdk.ToolSpec;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** The tool {@code work}, which tells the history what it does for as long as its machine lives. */
record WorkPlugin(Machine machine, History history) implements ToolPlugin, ToolHook {
  /** How the work provides for the death of its host. */
  enum Survival {
    NONE,
    CHECKPOINT,
    PARK,
    CALLBACK
  }

  /** {@code name} is unique to the call. */
  record Arguments(String name, int seconds, boolean background, boolean ask, Survival survival) {}

  static final int ENDLESS = 3000;

  private static final Pattern NAME = Pattern.compile("\"(w\\d+)\"");
  private static final ToolSpec<Arguments> SPEC = ToolSpec.of("work", "Works.", Arguments.class);

  static String nameIn(Approval approval) {
    return NAME.matcher(approval.text()).results().findFirst().orElseThrow().group(1);
  }

  @Override
  public void register(Registry registry) {
    registry.addTool(SPEC, this::start);
    registry.addResumer("work", this::resume);
    registry.addHook(this);
  }

  @Override
  public Optional<String> question(ToolCall call) {
    return Optional.of("May it work?").filter(text -> call.arguments().get("ask") == Boolean.TRUE);
  }

  private ToolResult start(Arguments work, Job job) throws InterruptedException {
    if (machine.survivesAStep()) {
      history.started(work.name(), job.id(), work.ask(), machine);
    }
    job.println("working");
    if (work.survival() == Survival.CALLBACK) {
      history.work(work.name()).token = job.callback().token();
    }
    int secondsLeft = work.seconds() == ENDLESS ? ENDLESS : 2;
    Map<String, String> saved =
        Map.of(
            "name", work.name(), "seconds", "" + secondsLeft, "survival", work.survival().name());
    if (work.survival() != Survival.NONE && job.checkpoint(saved) && !machine.isDead()) {
      history.note(machine.name + " has a checkpoint of " + work.name());
      history.work(work.name()).checkpointed = history.sighting(machine);
    }
    if (work.background()) {
      job.handOff();
    }
    return switch (work.survival()) {
      case PARK -> job.parkFor(ofSeconds(work.seconds()));
      case CALLBACK -> job.park();
      default -> finish(work.name(), work.seconds(), job);
    };
  }

  private ToolResult resume(Map<String, String> saved, Job job) throws InterruptedException {
    history.note(machine.name + " resumes " + saved.get("name"));
    if (job.isStopping()) {
      return ToolResult.of("");
    }
    return saved.get("survival").equals("CALLBACK") && job.callbackBody().isEmpty()
        ? job.park()
        : finish(saved.get("name"), Integer.parseInt(saved.get("seconds")), job);
  }

  private ToolResult finish(String name, int seconds, Job job) throws InterruptedException {
    job.sleep(ofSeconds(seconds));
    if (!machine.isDead()) {
      history.note(machine.name + " finishes " + name);
      history.work(name).finished = history.sighting(machine);
    }
    return ToolResult.of("").withExitCode(1);
  }
}
