# The table of `make perf`. The input is an array of load reports, each with its round's floor as .floor.

# A figure that any round lacks has no median, and misses its target.
def median(figure):
  map(figure) | sort
  | if .[0] == null then null else (.[(length - 1) / 2 | floor] + .[length / 2 | floor]) / 2 end;
def total(figure): map(figure) | add;
def over($whole): if . == null or $whole == null or $whole == 0 then null else . / $whole end;
def cpu: .server.cpu_us_per_player_tick;

def row($name; $value): {$name, $value, target: ""};
def row($name; $value; $target; met): {$name, $value, $target, met: ($value != null and ($value | met))};
def only_if($applies): if $applies then . else del(.met) end;

def rows:
  (.[0].mine != null) as $mining | (.[0].mine == null and .[0].bedrock_players == 0) as $plain |
  (.[0].players * 10) as $blocks |
  # The world's age is timed on arrival, so an exact 20 reads a little to either side.
  row("Ticks a second"; median(.server.ticks_per_second); "20"; . >= 19.9),
  (row("Acknowledgement p99, ms"; median(.actions.delay_ms.p99); "under 100"; . < 100)
   | only_if($plain)),
  (row("CPU, times the floor's"; median((.floor | cpu) as $floor | cpu | over($floor)); "at most 2.5"; . <= 2.5)
   | only_if($plain)),
  (row("Blocks broken a second"; median(.mine.blocks_per_second); "\($blocks)+"; . >= $blocks)
   | only_if($mining)),
  row("Bots lost, all rounds"; total(.bots | .failed + .disconnected); "0"; . == 0),
  row("Never acknowledged, all rounds"; total(.actions.unacknowledged); "0"; . == 0),
  (row("Broken but not gained, all rounds"; total(.mine | values | .broken - .cobblestone | fabs); "0"; . == 0)
   | only_if($mining)),
  row("Refused digs, all rounds"; total(.mine.refused)),
  row("Ticks without stone, all rounds"; total(.mine.ticks_without_stone)),
  row("Effects per viewer a second"; median(.mine.effects_per_viewer_second)),
  row("Most effects in one tick"; map(.mine.most_effects_in_tick) | max),
  row("CPU per player per tick, us"; median(cpu)),
  row("The floor's, us"; median(.floor | cpu)),
  row("Server's share of its core, %"; median(.server.cpu_share | over(0.01))),
  row("Resident memory, MB"; median(.server.rss_bytes | over(1e6))),
  row("Received per player, KB/s"; median(.bytes_per_player_second.received | over(1e3))),
  row("Move to near observer p99, ms"; median(.observers.near_delay_ms.p99)),
  row("Settled near updates, Hz"; median(.observers.settled_hz)),
  row("Far updates, Hz"; median(.observers.far_hz)),
  row("Players visible"; median(.observers.players_visible)),
  row("Nearest missing, all rounds"; total(.observers.nearest_missing)),
  row("Drifted positions, all rounds"; total(.observers.drifted)),
  row("Corrections, all rounds"; total(.bots.corrections)),
  row("Generator's share of its core, %"; median(.generator.cpu_share | over(0.01)));

def spaces($count): [range($count) | " "] | join("");
def left($width): . + spaces($width - length);
def right($width): spaces($width - length) + .;
def shown: if . == null then "-" else . * 100 | round / 100 | tostring end;
def verdict: if has("met") | not then "" elif .met then "met" else "MISSED" end;
def line($name; $target; cells):
  [($name | left(34)), ($target | left(12)), (cells | (.[0] | right(10)) + " " + (.[1] | left(7)))]
  | join("") | sub(" +$"; "");

group_by(.scenario) as $scenarios
| ($scenarios | map([rows]) | transpose) as $table
| "\n\(.[0].players) players; medians of \($scenarios[0] | length) round(s) of \(.[0].seconds | round) s\n",
  line(""; "Target"; $scenarios[] | [.[0].scenario, ""]),
  ($table[] | select(any(.value != null or has("met"))) | line(.[0].name; .[0].target; .[] | [(.value | shown), verdict])),
  "",
  (.[] | select(.generator.bottleneck)
   | "WARNING: the load generator could not keep up in round \(.seed) of \(.scenario)."),
  (.[] | select(.complete | not) | "WARNING: round \(.seed) of \(.scenario) was cut short.")
