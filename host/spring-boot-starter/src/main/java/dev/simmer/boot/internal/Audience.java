package dev.simmer.boot.internal;

/** Those on this instance who wait to hear of a conversation: its pages, and its senders. */
record Audience(Feed feed, Receipts receipts) {}
