package dev.simmer.host;

import static org.assertj.core.api.Assertions.assertThat;

import dev.simmer.sdk.Job;
import dev.simmer.sdk.JobControl;
import dev.simmer.sdk.LifetimeResolver;
import dev.simmer.sdk.PromptSection;
import dev.simmer.sdk.SessionListener;
import dev.simmer.sdk.Timing;
import dev.simmer.sdk.Tool;
import dev.simmer.sdk.ToolCall;
import dev.simmer.sdk.ToolHook;
import dev.simmer.sdk.ToolResult;
import dev.simmer.sdk.ToolSpec;
import dev.simmer.sdk.WaitPolicy;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How the host calls a plugin's code, and that every call gets a result whatever that does. */
class PluginCallsTest {
  @RegisterExtension final Rig rig = new Rig();
  private final ClassLoader pluginLoader = new ClassLoader(getClass().getClassLoader()) {};
  private final Set<String> withLoader = ConcurrentHashMap.newKeySet();
  private volatile String failing = "";

  /** Throws a checked exception undeclared, as code in Kotlin or Groovy may. */
  @SuppressWarnings("unchecked")
  private static <E extends Exception> void throwUndeclared() throws E {
    throw (E) new IOException("a plugin's fault, on purpose");
  }

  private void entered(String method) {
    if (Thread.currentThread().getContextClassLoader() == pluginLoader) {
      withLoader.add(method);
    }
    if (method.equals(failing)) {
      throwUndeclared();
    }
  }

  /** Returns an object whose class belongs to the plugin's loader. */
  private <T> T inPlugin(Class<T> type, InvocationHandler body) {
    return type.cast(
        Proxy.newProxyInstance(
            pluginLoader,
            new Class<?>[] {type},
            (proxy, method, arguments) -> {
              entered(method.getName());
              return method.isDefault()
                  ? InvocationHandler.invokeDefault(proxy, method, arguments)
                  : body.invoke(proxy, method, arguments);
            }));
  }

  private <T> T answering(Class<T> type, Object answer) {
    return inPlugin(type, (proxy, method, arguments) -> answer);
  }

  @Test
  @SuppressWarnings("unchecked")
  void everyCallbackRunsWithItsPluginsContextClassLoader() {
    Tool<Rig.NoArguments> tool =
        inPlugin(
            Tool.class,
            (proxy, method, arguments) -> {
              ((Job) arguments[1]).attach(answering(JobControl.class, null));
              return ToolResult.of("");
            });
    ToolSpec<Rig.NoArguments> spec =
        ToolSpec.builder("own", "Own.", Rig.NoArguments.class)
            .timing(
                none -> {
                  entered("timing");
                  return Timing.standard();
                })
            .details(
                report -> {
                  entered("details");
                  return Map.of();
                })
            .build();
    rig.set("wait.policy", "own").set("promptCache.resolver", "own");
    rig.plugin(
        registry -> {
          registry.addTool(spec, tool);
          registry.addHook(answering(ToolHook.class, null));
          registry.addListener(answering(SessionListener.class, null));
          registry.addPromptSection(answering(PromptSection.class, "text"));
          registry.addWaitPolicy("own", answering(WaitPolicy.class, Optional.empty()));
          registry.addLifetimeResolver(
              "own", answering(LifetimeResolver.class, OptionalInt.empty()));
        });
    ClassLoader callers = Thread.currentThread().getContextClassLoader();

    rig.session().systemPrompt();
    rig.call("own");

    assertThat(withLoader)
        .containsExactlyInAnyOrder(
            "resolveSeconds render rewrite check timing waitFor onCall run endedByItself hasLeftovers details filter onEnding onEndingRecorded question onSessionOpen"
                .split(" "));
    assertThat(Thread.currentThread().getContextClassLoader()).isSameAs(callers);
  }

  @ParameterizedTest
  @ValueSource(strings = {"check", "filter", "onCall", "onHandOff", "onEnding"})
  void undeclaredExceptionLeavesNoCallWithoutAResult(String method) {
    failing = method;
    rig.plugin(
        registry -> {
          registry.addHook(
              new ToolHook() {
                @Override
                public void check(ToolCall call) {
                  entered("check");
                }

                @Override
                public String filter(ToolCall call, String text) {
                  entered("filter");
                  return text;
                }
              });
          registry.addListener(
              new SessionListener() {
                @Override
                public void onCall(ToolCall call) {
                  entered("onCall");
                }

                @Override
                public void onHandOff(Outcome outcome) {
                  entered("onHandOff");
                }

                @Override
                public void onEnding(Outcome outcome) {
                  entered("onEnding");
                }
              });
        });

    Call call = rig.call("work", "seconds", 1, "background", true);
    rig.advance(1);

    assertThat(Rig.result(call).isError()).isEqualTo(method.equals("check"));
    assertThat(rig.events()).hasSize(method.equals("check") ? 0 : 1);
  }

  @Test
  void detailThatCannotBeCopiedIsLeftOut() {
    List<Object> holdsItself = new ArrayList<>();
    holdsItself.add(holdsItself);
    rig.tool("odd", (none, job) -> ToolResult.of("42").withDetail("loop", holdsItself));

    ToolResult result = Rig.result(rig.call("odd"));

    assertThat(result.text()).isEqualTo("42");
    assertThat(result.details()).containsOnlyKeys("id", "status");
  }

  @Test
  void detailIsWholeOrTheResultIsAnError() {
    rig.set("limits.messageBytes", 100_000);
    rig.tool("large", (none, job) -> ToolResult.of("").withDetail("json", "x".repeat(80_000)));
    rig.tool(
        "huge",
        (none, job) ->
            ToolResult.of("Done.").withDetail("rows", Collections.nCopies(2, "x".repeat(80_000))));
    assertThat(Rig.result(rig.call("large")).details()).containsEntry("json", "x".repeat(80_000));
    ToolResult huge = Rig.result(rig.call("huge"));
    assertThat(huge.isError()).isTrue();
    assertThat(huge.text()).contains("rows", "limits.messageBytes", "Done.");
  }

  @Test
  void returnedDetailReplacesNoneOfTheHostsInAResultOrAnEvent() {
    rig.tool(
        "build",
        (none, job) -> {
          job.handOff();
          return ToolResult.of("").withDetail("status", "green");
        });
    rig.tool("check", (none, job) -> ToolResult.of("").withDetail("status", "green"));
    rig.call("build");
    assertThat(rig.events().get(0).payload()).containsEntry("status", "exited");
    assertThat(Rig.result(rig.call("check")).details()).containsEntry("status", "exited");
  }

  @Test
  void longestDurationMeansNever() {
    Duration forever = ChronoUnit.FOREVER.getDuration();
    rig.plugin(
        registry ->
            registry.addTool(
                ToolSpec.builder("patient", "Waits.", Rig.NoArguments.class)
                    .timing(
                        none ->
                            Timing.standard()
                                .waitAtMost(forever)
                                .killAfter(forever)
                                .killAfterSilence(forever))
                    .build(),
                (none, job) -> {
                  job.sleep(forever);
                  return ToolResult.of("");
                }));
    rig.open(rig.host().newSession().callLimit(forever));
    rig.advance(1);

    Call call = rig.call("patient");
    rig.advance(1e6);

    assertThat(call.result()).isNotDone();
  }
}
