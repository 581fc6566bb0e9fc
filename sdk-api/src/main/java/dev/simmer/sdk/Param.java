package dev.simmer.sdk;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Describes a component of an arguments record to the model. Optional: a bare component is an
 * argument of the same name.
 *
 * <p>A component may be a string, boolean, int, long, double, enum (offered in lower case), another
 * record, or a list of one of those. It is required unless it is {@code @Nullable}, an {@code
 * Optional}, an {@code OptionalInt}, an {@code OptionalLong} or an {@code OptionalDouble}.
 *
 * <p>The model sends a nested record as a JSON object, and its components follow these same rules:
 *
 * <pre>{@code
 * record Step(String name, OptionalInt retries) {}
 * record Deploy(@Param("In the order to run them") List<Step> steps) {}
 * }</pre>
 *
 * <p>A record cannot hold itself, directly or through other records. A tool whose arguments do is
 * refused when it is registered.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.RECORD_COMPONENT)
public @interface Param {
  /** What the argument means. */
  String value() default "";

  /** The argument's name, where it differs from the component's. */
  String name() default "";

  /**
   * Other names that a model may send for the argument, such as the one that a sibling tool uses.
   * The schema does not show them, and hooks see only the argument's own name. The components of a
   * nested record cannot have any.
   *
   * @since 0.3.0
   */
  String[] aliases() default {};
}
