package dev.simmer.manual;

/**
 * A fenced block of a page.
 *
 * @param line the number of the line that opens the fence
 */
record Listing(Page page, int line, String language, String text) {
  @Override
  public String toString() {
    return page + ":" + line;
  }
}
