package dev.simmer.examples.service;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import dev.simmer.springai.SimmerMemory;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.springframework.ai.chat.messages.AssistantMessage;
import org.springframework.ai.chat.messages.Message;
import org.springframework.ai.chat.messages.ToolResponseMessage;
import org.springframework.ai.chat.messages.UserMessage;
import org.springframework.boot.convert.DurationStyle;
import tools.jackson.databind.json.JsonMapper;

/**
 * What the scripted model says. It looks for a few words in what a person asks. It claims success
 * only for its own build and deploy, and quotes every other outcome.
 */
final class Script {
  private static final String BUILD = "./build.sh";
  private static final String DEPLOY = "./deploy.sh production";

  private static final Pattern EXACT_CALL = Pattern.compile("(?is)call (\\w+) (\\{.*)");
  private static final Pattern LENGTH = Pattern.compile("(?i)(\\d{1,6}) ?([smhd])");
  private static final Pattern EVENT =
      Pattern.compile("(?s)<tool-output [^>]*>\\n(.*?)\\n</tool-output>");

  private Script() {}

  static AssistantMessage answer(List<Message> messages) {
    for (Message message : Lists.reverse(messages)) {
      if (isFromAPerson(message)) {
        return answerRequest(textOf(message).strip());
      } else if (message instanceof ToolResponseMessage) {
        return answerResult(textOf(message).strip(), messages);
      } else if (message instanceof UserMessage && EVENT.matcher(textOf(message)).find()) {
        return answerNews(textOf(message), messages);
      }
    }
    return answerRequest("");
  }

  static String textOf(Message message) {
    return message instanceof ToolResponseMessage results
        ? results.getResponses().stream().map(result -> result.responseData()).collect(joining())
        : requireNonNullElse(message.getText(), "");
  }

  private static AssistantMessage answerRequest(String request) {
    Matcher exact = EXACT_CALL.matcher(request);
    if (exact.matches()) {
      return call("I'll make that call.", exact.group(1), exact.group(2));
    } else if (request.matches("(?is)run\\s.*")) {
      return bash("I'll run that.", request.substring("run ".length()));
    } else if (mentions(request, "remind")) {
      var timer = ImmutableMap.of("seconds", secondsIn(request), "note", "a reminder");
      return call("I'll set a timer.", "timer", JsonMapper.shared().writeValueAsString(timer));
    } else if (mentions(request, "check")) {
      return call("I'll ask the CI server, which answers by webhook.", "ci", "{}");
    } else if (mentions(request, "build")) {
      return bash("I'll start the build.", BUILD);
    } else if (mentions(request, "deploy")) {
      return bash("I'll deploy it.", DEPLOY);
    }
    return new AssistantMessage(
        "I am a script, and I know only “build”, “deploy”, “check”, “remind”, and “run” followed by"
            + " a command. Start the service with ANTHROPIC_API_KEY set to talk to a real model.");
  }

  /** Simmer ends a result with a line of its own, unless the command exited with code 0. */
  private static AssistantMessage answerResult(String result, List<Message> messages) {
    String lastLine = result.substring(result.lastIndexOf('\n') + 1);
    if (lastLine.startsWith("[Waiting for a person's approval")) {
      return new AssistantMessage("That needs approval. Take your time, and I'll be woken.");
    } else if (lastLine.matches("\\[(Still running|Running in the background).*")) {
      return new AssistantMessage(
          "It goes on in the background, and I'll be woken when it ends. You can keep talking to me.");
    }
    String arguments = argumentsOfTheLastCall(messages);
    boolean built = lastLine.equals("BUILD SUCCESS") && arguments.equals(argumentsFor(BUILD));
    boolean deployed = lastLine.equals("Deployed") && arguments.equals(argumentsFor(DEPLOY));
    return report(built, deployed, built || deployed ? "" : result, messages);
  }

  /** Simmer starts each event with a line that says how the job ended. */
  private static AssistantMessage answerNews(String news, List<Message> messages) {
    List<String> events = EVENT.matcher(news).results().map(event -> event.group(1)).toList();
    String others =
        events.stream()
            .filter(event -> !succeeded(BUILD, event) && !succeeded(DEPLOY, event))
            .collect(joining("\n"));
    return report(
        events.stream().anyMatch(event -> succeeded(BUILD, event)),
        events.stream().anyMatch(event -> succeeded(DEPLOY, event)),
        others,
        messages);
  }

  private static boolean succeeded(String command, String event) {
    return event.matches("(?s)\\w+ \\(" + Pattern.quote(command) + "\\) exited with code 0\\..*");
  }

  private static AssistantMessage report(
      boolean built, boolean deployed, String others, List<Message> messages) {
    String text =
        (built ? "The build passed. " : "")
            + (deployed ? "It is deployed. " : "")
            + (others.isEmpty() ? "" : "This is what happened:\n" + others);
    return built && isDeployWanted(messages)
        ? bash(text.strip() + " Next is the deploy.", DEPLOY)
        : new AssistantMessage(text.strip());
  }

  private static boolean isDeployWanted(List<Message> messages) {
    return Lists.reverse(messages).stream()
        .filter(Script::isFromAPerson)
        .map(Script::textOf)
        .filter(request -> mentions(request, "build"))
        .limit(1)
        .anyMatch(request -> mentions(request, "deploy"));
  }

  private static String argumentsOfTheLastCall(List<Message> messages) {
    return messages.stream()
        .filter(AssistantMessage.class::isInstance)
        .flatMap(reply -> ((AssistantMessage) reply).getToolCalls().stream())
        .map(AssistantMessage.ToolCall::arguments)
        .reduce("", (earlier, later) -> later);
  }

  private static long secondsIn(String request) {
    Matcher length = LENGTH.matcher(request);
    if (!length.find()) {
      return 20;
    }
    return DurationStyle.SIMPLE.parse(length.group(1) + length.group(2)).toSeconds();
  }

  private static AssistantMessage bash(String text, String command) {
    return call(text, "bash", argumentsFor(command));
  }

  private static AssistantMessage call(String text, String tool, String arguments) {
    var call =
        new AssistantMessage.ToolCall("call_" + UUID.randomUUID(), "function", tool, arguments);
    return AssistantMessage.builder().content(text).toolCalls(List.of(call)).build();
  }

  private static String argumentsFor(String command) {
    return JsonMapper.shared().writeValueAsString(Map.of("command", command));
  }

  private static boolean isFromAPerson(Message message) {
    return message instanceof UserMessage
        && !message.getMetadata().containsKey(SimmerMemory.JOB_IDS);
  }

  private static boolean mentions(String text, String word) {
    return text.toLowerCase(Locale.ROOT).contains(word);
  }
}
