package dev.simmer.springai;

import static java.time.temporal.ChronoUnit.MILLIS;
import static java.util.stream.Collectors.toMap;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Iterables;
import com.google.common.collect.Multiset;
import dev.simmer.dialogue.spi.Entry;
import dev.simmer.host.Conversation;
import dev.simmer.host.JobView;
import dev.simmer.host.Session;
import dev.simmer.host.inbox.Event;
import dev.simmer.sdk.Attachment;
import dev.simmer.sdk.JobStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.springframework.ai.chat.client.ChatClientRequest;
import org.springframework.ai.chat.client.ChatClientResponse;
import org.springframework.ai.chat.client.advisor.MessageChatMemoryAdvisor;
import org.springframework.ai.chat.client.advisor.api.CallAdvisor;
import org.springframework.ai.chat.client.advisor.api.CallAdvisorChain;
import org.springframework.ai.chat.client.advisor.api.MemoryAdvisor;
import org.springframework.ai.chat.client.advisor.api.StreamAdvisor;
import org.springframework.ai.chat.client.advisor.api.StreamAdvisorChain;
import org.springframework.ai.chat.memory.ChatMemory;
import org.springframework.ai.chat.messages.AssistantMessage;
import org.springframework.ai.chat.messages.AssistantMessage.ToolCall;
import org.springframework.ai.chat.messages.Message;
import org.springframework.ai.chat.messages.ToolResponseMessage;
import org.springframework.ai.chat.messages.ToolResponseMessage.ToolResponse;
import org.springframework.ai.chat.messages.UserMessage;
import org.springframework.ai.chat.prompt.Prompt;
import reactor.core.publisher.Flux;

/**
 * Keeps one session's conversation in a chat memory. It is the chat client's memory advisor, and it
 * also lets a {@link Conversation} add events to the memory.
 *
 * <p>Use it in place of {@link MessageChatMemoryAdvisor}, which by default stands outside the tool
 * loop and forgets tool calls. A woken model would then not know its own job, and its prompt would
 * no longer match the cached one. This advisor stands inside the loop.
 *
 * <p>The session's secrets are masked in each message before it is stored.
 */
public final class SimmerMemory
    implements Conversation.Memory, MemoryAdvisor, CallAdvisor, StreamAdvisor {
  /**
   * The key of the metadata that marks a message in the user's role as Simmer's own. Its value is
   * the list of the jobs whose news the message gives, which may be empty.
   *
   * @since 0.2.0
   */
  public static final String JOB_IDS = "simmer.jobIds";

  /**
   * The key of the metadata that marks a user's message as one that the memory already has. The
   * advisors see it, but it is neither stored nor sent again, so the model carries on from where
   * the memory ends.
   *
   * @since 0.3.0
   */
  public static final String REPEATED = "simmer.repeated";

  private static final int LONGEST_RECALLED_OUTPUT = 8_000;
  private static final String EVENT_IDS = "simmer.eventIds";
  private static final String JOB_STARTS = "simmer.jobStarts";
  private static final int ORDER = 0;

  private final StagingMemory memory;
  private final Session session;
  private final String conversationId;
  private final CallsInFlight inFlight;
  private final MessageChatMemoryAdvisor advisor;

  private SimmerMemory(ChatMemory stored, Session session) {
    memory = new StagingMemory(stored, new Masking(session.extensionContext()::mask));
    this.session = session;
    conversationId = session.id();
    inFlight = CallsInFlight.of(session);
    advisor = MessageChatMemoryAdvisor.builder(memory).scheduler(Streams.OWN_THREADS).build();
  }

  /**
   * Returns the conversation in {@code memory} that has the session's id.
   *
   * @throws IllegalArgumentException if the memory fails {@link #requireToolCalls}
   */
  public static SimmerMemory of(Session session, ChatMemory memory) {
    requireToolCalls(memory);
    return new SimmerMemory(memory, session);
  }

  /**
   * Returns the conversation as {@link #of} does, in a view of a memory that has passed {@link
   * #requireToolCalls}.
   *
   * @since 0.3.0
   */
  public static SimmerMemory ofChecked(Session session, ChatMemory view) {
    return new SimmerMemory(view, session);
  }

  /**
   * Checks that {@code memory} keeps tool calls and their results. The first check of a memory
   * stores a short conversation under a random id, reads it back and clears it.
   *
   * @throws IllegalArgumentException if it drops them
   * @since 0.2.0
   */
  public static void requireToolCalls(ChatMemory memory) {
    MemoryProbe.requireToolCalls(memory);
  }

  @Override
  public void add(String text) {
    memory.stage(new UserMessage(text));
  }

  @Override
  public void add(String text, List<Attachment> attachments, List<Event> events) {
    List<String> jobIds = events.stream().map(Event::jobId).distinct().toList();
    Map<String, Object> ids =
        Map.of(
            JOB_IDS, jobIds,
            JOB_STARTS, startsOf(jobIds),
            EVENT_IDS, events.stream().map(Event::id).toList());
    memory.stage(
        UserMessage.builder().text(text).metadata(Entries.withImages(ids, attachments)).build());
  }

  @Override
  public boolean holds(Event event) {
    return messages().stream()
        .map(Message::getMetadata)
        .filter(news -> news.get(EVENT_IDS) instanceof List<?> ids && ids.contains(event.id()))
        .anyMatch(news -> !isOfAnEarlierJob(news, event.jobId()));
  }

  /**
   * Returns the conversation as the model will read it. News of jobs is here at once, but enters
   * the chat memory only when the model has answered it.
   *
   * @since 0.2.0
   */
  public List<Message> messages() {
    return memory.get(conversationId);
  }

  /**
   * Returns the end of {@link #messages()} that has yet to enter the chat memory.
   *
   * @since 0.3.0
   */
  public List<Message> staged() {
    return memory.staged();
  }

  /**
   * Stores the {@linkplain #staged() staged} messages although the model has not answered them.
   *
   * @since 0.3.0
   */
  public void storeStaged() {
    memory.storeStaged(conversationId);
  }

  /**
   * Returns a stored message as entries, which have the notices of a reply. The second copy of its
   * thinking, which some memories hold, has none.
   *
   * @since 0.3.0
   */
  public static Stream<Entry<Message>> entriesOf(Message message) {
    return Entries.of(message);
  }

  @Override
  public Optional<String> unanswered() {
    return memory.lastStaged().map(Message::getText);
  }

  @Override
  public void removeLast() {
    memory.removeLastStaged();
  }

  @Override
  public void closeOpenCalls(String result) {
    List<Message> messages = messages();
    if (Iterables.getLast(messages, null) instanceof AssistantMessage last && last.hasToolCalls()) {
      // Some providers use a call's id again, which then does not tell whose a job is.
      Multiset<String> ids = HashMultiset.create();
      Iterables.filter(messages, AssistantMessage.class)
          .forEach(reply -> reply.getToolCalls().forEach(call -> ids.add(call.id())));
      List<JobView> jobs = session.jobs();
      List<ToolResponse> results = new ArrayList<>();
      for (ToolCall call : last.getToolCalls()) {
        Optional<JobView> job =
            jobs.stream()
                .filter(each -> ids.count(call.id()) == 1)
                .filter(each -> each.callId().equals(Optional.of(call.id())))
                .findAny();
        String text = job.map(this::whatBecameOf).orElse(result);
        results.add(new ToolResponse(call.id(), call.name(), text));
      }
      memory.add(conversationId, ToolResponseMessage.builder().responses(results).build());
    }
  }

  @Override
  public ChatClientResponse adviseCall(ChatClientRequest request, CallAdvisorChain chain) {
    return advisor.adviseCall(prepared(request), chain);
  }

  @Override
  public Flux<ChatClientResponse> adviseStream(
      ChatClientRequest request, StreamAdvisorChain chain) {
    return advisor.adviseStream(prepared(request), chain);
  }

  @Override
  public String getName() {
    return "Simmer Memory";
  }

  @Override
  public int getOrder() {
    return ORDER;
  }

  /** A memory can outlive the store, or have none beside it. The ids of jobs then begin again. */
  private boolean isOfAnEarlierJob(Map<String, Object> news, String jobId) {
    Object then = news.get(JOB_STARTS) instanceof Map<?, ?> starts ? starts.get(jobId) : null;
    String now = startsOf(List.of(jobId)).get(jobId);
    return then != null && now != null && !then.equals(now);
  }

  /** Returns when those of the jobs started that the session still knows, as the store has it. */
  private Map<String, String> startsOf(List<String> jobIds) {
    return session.jobs().stream()
        .filter(job -> jobIds.contains(job.id()))
        .collect(toMap(JobView::id, job -> job.startedAt().truncatedTo(MILLIS).toString()));
  }

  private String whatBecameOf(JobView job) {
    // An ending that comes as an event must not be told here too.
    if (job.status().equals(JobStatus.RUNNING)
        || job.isInBackground()
        || session.control().owedJobs().contains(job.id())) {
      return "The turn was interrupted, and this call is now job %s. Do not make it again."
          .formatted(job.id());
    }
    return "The turn was interrupted after this call had been made, as job %s (%s). Its output:\n%s"
        .formatted(job.id(), job.status(), job.output(LONGEST_RECALLED_OUTPUT));
  }

  private ChatClientRequest prepared(ChatClientRequest request) {
    List<Message> messages =
        request.prompt().getInstructions().stream().map(this::withImages).toList();
    return request
        .mutate()
        .prompt(new Prompt(messages, request.prompt().getOptions()))
        .context(ChatMemory.CONVERSATION_ID, conversationId)
        .build();
  }

  private Message withImages(Message message) {
    if (!(message instanceof ToolResponseMessage results)) {
      return message;
    }
    List<Attachment> attachments =
        results.getResponses().stream()
            .flatMap(result -> inFlight.attachmentsOf(result.id()).stream())
            .toList();
    return ToolResponseMessage.builder()
        .responses(results.getResponses())
        .metadata(Entries.withImages(results.getMetadata(), attachments))
        .build();
  }
}
