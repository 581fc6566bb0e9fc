package dev.simmer.store;

import java.time.InstantSource;

/** One host's means of reading and writing a store's tables, wired together. */
final class Tables {
  final Database database;
  final Identity self;
  final InstantSource clock;
  final Watches watches = new Watches();
  final Changes changes = new Changes(watches);
  final Hosts hosts;
  final Sessions sessions;
  final Events events;
  final JobReads jobReads;
  final JobWrites jobWrites;
  final JobChanges jobChanges = new JobChanges(this);
  final Counters counters;
  final Holds holds;
  final Mail mail;
  final Backlog backlog;

  Tables(Backend backend, Database database, Identity self, InstantSource clock) {
    this.database = database;
    this.self = self;
    this.clock = clock;
    hosts = new Hosts(backend, self);
    sessions = new Sessions(backend, self.application());
    events = new Events(self.application(), clock);
    jobReads = new JobReads(self, hosts);
    jobWrites = new JobWrites(backend, self.application(), self.hostId());
    counters = new Counters(self.application());
    holds = new Holds(database, self, hosts, sessions, events, changes);
    mail = new Mail(database, self.application(), clock);
    backlog = new Backlog(database, self.application());
  }
}
