/** The tests that every framework's adapter must pass against the fake provider. */
@NullMarked
package dev.simmer.fakeprovider.contract;

import org.jspecify.annotations.NullMarked;
