package dev.simmer.host.internal.call;

import dev.simmer.host.inbox.JobRecord;
import dev.simmer.host.internal.job.Question;
import dev.simmer.host.internal.toolbox.Attributes;
import dev.simmer.host.internal.toolbox.Caller;
import dev.simmer.sdk.Attribute;
import dev.simmer.sdk.Progress;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * A call as a front end makes it.
 *
 * @param arguments reads the arguments, and may refuse the call
 * @param acknowledgedByCaller false if returning the result counts as delivering it
 * @param asker how a person is asked for approval, if not in the session's way
 */
public record CallRequest(
    String tool,
    Supplier<Map<String, ?>> arguments,
    Caller caller,
    boolean acknowledgedByCaller,
    Optional<Consumer<Question>> asker,
    Consumer<Progress> onProgress) {
  /** Returns the request of a job that is resumed, for which no caller waits. */
  static CallRequest unattended(JobRecord.Origin origin, Supplier<Map<String, ?>> arguments) {
    Attributes attributes =
        origin.user() == null
            ? Attributes.NONE
            : Attributes.NONE.with(Attribute.USER, origin.user());
    Caller caller = new Caller(Optional.ofNullable(origin.callId()), attributes);
    return new CallRequest(
        origin.tool(), arguments, caller, false, Optional.empty(), progress -> {});
  }
}
