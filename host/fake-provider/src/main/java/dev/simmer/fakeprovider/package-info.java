/**
 * A scripted stand-in for Anthropic's and OpenAI's APIs, for the tests of an agent. Start with
 * {@link dev.simmer.fakeprovider.FakeProvider}.
 */
@NullMarked
package dev.simmer.fakeprovider;

import org.jspecify.annotations.NullMarked;
