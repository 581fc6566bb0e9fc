package dev.simmer.sdk;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a tool is called, what it takes and how the host should treat it. Immutable. The name,
 * description and schema are part of the cached prompt, so they must not vary from run to run.
 *
 * @param <A> the type of the arguments
 */
public final class ToolSpec<A> {
  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9_-]{1,64}");

  private final String name;
  private final String description;
  private final Class<A> argumentType;
  private final @Nullable String schema;
  private final Function<A, Timing> timing;
  private final Function<JobReport, Map<String, Object>> details;
  private final List<String> commandArguments;
  private final List<String> inputArguments;
  private final Set<Trait> traits;

  private ToolSpec(Builder<A> builder) {
    name = builder.name;
    description = builder.description;
    argumentType = builder.argumentType;
    schema = builder.schema;
    timing = builder.timing;
    details = builder.details;
    commandArguments = List.copyOf(builder.commandArguments);
    inputArguments = List.copyOf(builder.inputArguments);
    traits = Set.copyOf(builder.traits);
  }

  /** Returns the spec of a tool whose schema is derived from a record; see {@link Param}. */
  public static <A extends Record> ToolSpec<A> of(
      String name, String description, Class<A> arguments) {
    return builder(name, description, arguments).build();
  }

  /** Starts the spec of a tool whose schema is derived from a record; see {@link Param}. */
  public static <A extends Record> Builder<A> builder(
      String name, String description, Class<A> arguments) {
    return new Builder<>(name, description, arguments, null);
  }

  /** Starts the spec of a tool that has a JSON Schema of its own and takes a map. */
  @SuppressWarnings("unchecked") // A class literal cannot carry type arguments.
  public static Builder<Map<String, Object>> builder(
      String name, String description, String jsonSchema) {
    Class<Map<String, Object>> map = (Class<Map<String, Object>>) (Class<?>) Map.class;
    return new Builder<>(name, description, map, jsonSchema);
  }

  /** Returns the name by which a model calls the tool. */
  public String name() {
    return name;
  }

  /** Returns what a model is told about the tool. */
  public String description() {
    return description;
  }

  /** Returns the arguments record, or {@code Map} if the tool has a schema of its own. */
  public Class<A> argumentType() {
    return argumentType;
  }

  /** Returns the JSON Schema that was given in place of a record, if one was. */
  public Optional<String> jsonSchema() {
    return Optional.ofNullable(schema);
  }

  /** Returns the timing of a call with these arguments. */
  public Timing timing(A arguments) {
    return timing.apply(arguments);
  }

  /** Returns the details of a hand-off or an ending. */
  public Map<String, Object> details(JobReport report) {
    return details.apply(report);
  }

  /** Returns the names of the arguments that hold a shell command. */
  public List<String> commandArguments() {
    return commandArguments;
  }

  /** Returns the names of the arguments that hold input to a command. */
  public List<String> inputArguments() {
    return inputArguments;
  }

  /** Returns whether the tool was declared to have {@code trait}. */
  public boolean has(Trait trait) {
    return traits.contains(trait);
  }

  /**
   * Returns all of the tool's traits.
   *
   * @since 0.2.0
   */
  public Set<Trait> traits() {
    return traits;
  }

  @Override
  public String toString() {
    return name;
  }

  /**
   * A fact that a tool declares about itself. Compare traits with {@code ==}. A later release may
   * add more.
   */
  public static final class Trait {
    /** The tool changes nothing outside the host. */
    public static final Trait READ_ONLY = new Trait("read-only");

    /** The tool may create things, but it deletes and overwrites nothing. */
    public static final Trait NON_DESTRUCTIVE = new Trait("non-destructive");

    /** Repeating a call has no further effect. */
    public static final Trait IDEMPOTENT = new Trait("idempotent");

    /** The tool uses only the host and its jobs, and no outside system. */
    public static final Trait CLOSED_WORLD = new Trait("closed-world");

    /**
     * The wait policy does not apply to the tool. A call is handed off only if it asks to be, or
     * when it reaches the session's call limit.
     */
    public static final Trait BLOCKING = new Trait("blocking");

    /**
     * The tool's jobs are processes. The event for their ending is {@code process_completed}
     * instead of {@code job_completed}.
     */
    public static final Trait RUNS_PROCESSES = new Trait("runs-processes");

    /**
     * The tool can read any job's output from an {@code offset}. Hand-off notices and shortened
     * results tell the model to use it.
     */
    public static final Trait READS_JOB_OUTPUT = new Trait("reads-job-output");

    /**
     * The tool's arguments keep each {@code null} that its JSON Schema allows, as in {@code
     * "type":["string","null"]}. Without this trait, a {@code null} counts as an absent argument.
     *
     * @since 0.3.0
     */
    public static final Trait TAKES_NULLS = new Trait("takes-nulls");

    private final String name;

    private Trait(String name) {
      this.name = name;
    }

    @Override
    public String toString() {
      return name;
    }
  }

  /**
   * Builds a {@link ToolSpec}. Not thread-safe.
   *
   * @param <A> the type of the arguments
   */
  public static final class Builder<A> {
    private final String name;
    private final String description;
    private final Class<A> argumentType;
    private final @Nullable String schema;
    private final List<String> commandArguments = new ArrayList<>();
    private final List<String> inputArguments = new ArrayList<>();
    private final Set<Trait> traits = new HashSet<>();
    private Function<A, Timing> timing = arguments -> Timing.standard();
    private Function<JobReport, Map<String, Object>> details = Builder::idAndStatus;

    private Builder(
        String name, String description, Class<A> argumentType, @Nullable String schema) {
      if (!NAME.matcher(name).matches()) {
        throw new IllegalArgumentException(
            "a tool's name is 1 to 64 letters, digits, _ or -, not \"" + name + "\"");
      }
      this.name = name;
      this.description = requireNonNull(description, "description");
      this.argumentType = argumentType;
      this.schema = schema;
    }

    /**
     * Sets each call's timing from its arguments. The function runs before anything starts, must
     * not block, and may throw {@link ToolException} to refuse the call.
     */
    public Builder<A> timing(Function<A, Timing> timing) {
      this.timing = requireNonNull(timing);
      return this;
    }

    /**
     * Sets the function that gives the {@linkplain ToolResult#details() details} of a job's
     * hand-off notice and of its ending. By default they are {@code id} and {@code status}. The
     * details of the result that the tool returns are added to those of the ending.
     */
    public Builder<A> details(Function<JobReport, Map<String, Object>> details) {
      this.details = requireNonNull(details);
      return this;
    }

    /**
     * Declares that an argument is a shell command, so that command rules and the size limit on
     * commands apply to it.
     */
    public Builder<A> command(String argument) {
      commandArguments.add(argument);
      return this;
    }

    /**
     * Declares that an argument is input to a command, so that command rules and the size limit on
     * commands apply to it.
     */
    public Builder<A> input(String argument) {
      inputArguments.add(argument);
      return this;
    }

    /** Declares facts about the tool. */
    public Builder<A> traits(Trait... traits) {
      Collections.addAll(this.traits, traits);
      return this;
    }

    /** Returns the spec. */
    public ToolSpec<A> build() {
      return new ToolSpec<>(this);
    }

    private static Map<String, Object> idAndStatus(JobReport report) {
      return new TreeMap<>(Map.of("id", report.id(), "status", report.status().toString()));
    }
  }
}
