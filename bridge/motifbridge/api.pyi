# Generated from the operations table: python -m motifbridge.api_stub > bridge/motifbridge/api.pyi

from collections.abc import Sequence
from typing import Literal

from motifbridge_models.music.clip import Clip
from motifbridge_models.music.key import Key
from motifbridge_models.music.meter import Meter
from motifbridge_models.music.take import Take

def inpaint(
    clip: Clip,
    *,
    gap: int | str | None = None,
    keep: Literal["rhythm", "pitches"] | None = None,
    lock: Sequence[int] | str | None = None,
    amount: float | None = 1.0,
    density: float | None = None,
    role: Literal["melody", "bass", "chords", "drums"] | None = None,
    ending: bool | Literal[0, 1] | None = False,
    parts: int | Sequence[int] | str | None = None,
    prompt: str | Sequence[str] | None = None,
    chords: str | Sequence[str] | None = None,
    genre: str | Sequence[str] | None = None,
    energy: float | None = None,
    fill: bool | Literal[0, 1] | None = False,
    playing: str | Sequence[str] | None = None,
    colour: float | None = None,
    swing: float | None = None,
    octave: int | None = None,
    length: int | None = None,
    meter: Meter | str | None = None,
    tempo: float | None = None,
    key: Key | str | None = None,
    low: int | str | None = None,
    high: int | str | None = None,
    takes: int | None = 1,
    seed: int | None = None,
    temperature: float | None = 0.8,
    style: str | Sequence[str] | None = None,
    drums: bool | Literal[0, 1] | None = False,
    roles: str | Sequence[str] | None = None,
    play: bool | Literal[0, 1] | None = False,
) -> list[Take]:
    """Rewrite bars from the music on both sides.

    gap: The bars to rewrite: "5", "5-6" or "3,7-8"
    keep: What to keep of the gap's notes
    lock: Notes that stay, counted from 0 in the order sent
    amount: The share of the gap to rewrite: low is more like what is there
    density: Notes, relative to the usual: 0.5 is sparser, 2 busier
    role: The part to write on an empty track
    ending: Close the phrase with a cadence
    parts: The parts to rewrite: "0 2" or "all"; by default part 0
    prompt: Words for any parameter: "busier", "funky bass", "8 bars over Am F"
    chords: One a bar, repeating: "Am F C G". Bar lines share a bar: "Am F | C"
    genre: "house", "boom bap", "funk": see the page on prompts
    energy: From calm (0) to intense (1); 0.5 is like the music around
    fill: The drums play a fill in the last bar
    playing: The way of playing: "four on the floor", "walking bass, pad"
    colour: New chords, from plain triads (0) to jazz chords (1)
    swing: 1 puts every other eighth or sixteenth on the triplet
    octave: Higher or lower than usual, in octaves
    length: The clip's length in ticks; by default, up to the last note's bar line
    meter: "6/8", or one per bar with the last repeating: "6/4 6/4 4/4"
    tempo: Quarter notes a minute
    key: "E minor", "D dorian". A hard rule when given; otherwise detected, as a guide
    low: The lowest pitch to write
    high: The highest pitch to write
    takes: How many takes
    seed: Recalls a take; random by default
    temperature: 0 is the likeliest reading; higher is bolder
    style: A style trained on your own files, for the band's parts
    drums: The clip is drums; otherwise that is told from its channel, name or notes
    roles: A word for each part: melody, counter, chords, bass, drums or auto
    play: Sound the first take on the MIDI port
    """

def extend(
    clip: Clip,
    *,
    bars: int | None = 4,
    density: float | None = None,
    role: Literal["melody", "bass", "chords", "drums"] | None = None,
    ending: bool | Literal[0, 1] | None = False,
    parts: int | Sequence[int] | str | None = None,
    prompt: str | Sequence[str] | None = None,
    chords: str | Sequence[str] | None = None,
    genre: str | Sequence[str] | None = None,
    energy: float | None = None,
    fill: bool | Literal[0, 1] | None = False,
    playing: str | Sequence[str] | None = None,
    colour: float | None = None,
    swing: float | None = None,
    octave: int | None = None,
    length: int | None = None,
    meter: Meter | str | None = None,
    tempo: float | None = None,
    key: Key | str | None = None,
    low: int | str | None = None,
    high: int | str | None = None,
    takes: int | None = 1,
    seed: int | None = None,
    temperature: float | None = 0.8,
    style: str | Sequence[str] | None = None,
    drums: bool | Literal[0, 1] | None = False,
    roles: str | Sequence[str] | None = None,
    play: bool | Literal[0, 1] | None = False,
) -> list[Take]:
    """Continue a clip.

    bars: How many bars to add
    density: Notes, relative to the usual: 0.5 is sparser, 2 busier
    role: The part to write on an empty track
    ending: Close the phrase with a cadence
    parts: The parts to rewrite: "0 2" or "all"; by default part 0
    prompt: Words for any parameter: "busier", "funky bass", "8 bars over Am F"
    chords: One a bar, repeating: "Am F C G". Bar lines share a bar: "Am F | C"
    genre: "house", "boom bap", "funk": see the page on prompts
    energy: From calm (0) to intense (1); 0.5 is like the music around
    fill: The drums play a fill in the last bar
    playing: The way of playing: "four on the floor", "walking bass, pad"
    colour: New chords, from plain triads (0) to jazz chords (1)
    swing: 1 puts every other eighth or sixteenth on the triplet
    octave: Higher or lower than usual, in octaves
    length: The clip's length in ticks; by default, up to the last note's bar line
    meter: "6/8", or one per bar with the last repeating: "6/4 6/4 4/4"
    tempo: Quarter notes a minute
    key: "E minor", "D dorian". A hard rule when given; otherwise detected, as a guide
    low: The lowest pitch to write
    high: The highest pitch to write
    takes: How many takes
    seed: Recalls a take; random by default
    temperature: 0 is the likeliest reading; higher is bolder
    style: A style trained on your own files, for the band's parts
    drums: The clip is drums; otherwise that is told from its channel, name or notes
    roles: A word for each part: melody, counter, chords, bass, drums or auto
    play: Sound the first take on the MIDI port
    """

def vary(
    clip: Clip,
    *,
    type: Literal["repetition", "progression", "transformation", "expansion", "compression", "inversion", "any"]
    | None = "any",
    amount: float | None = 0.5,
    length: int | None = None,
    meter: Meter | str | None = None,
    tempo: float | None = None,
    key: Key | str | None = None,
    low: int | str | None = None,
    high: int | str | None = None,
    takes: int | None = 1,
    seed: int | None = None,
    temperature: float | None = 0.8,
    style: str | Sequence[str] | None = None,
    drums: bool | Literal[0, 1] | None = False,
    roles: str | Sequence[str] | None = None,
    play: bool | Literal[0, 1] | None = False,
) -> list[Take]:
    """Make a variant of a motif.

    type: The kind of variant
    amount: From close (0) to free (1)
    length: The clip's length in ticks; by default, up to the last note's bar line
    meter: "6/8", or one per bar with the last repeating: "6/4 6/4 4/4"
    tempo: Quarter notes a minute
    key: "E minor", "D dorian". A hard rule when given; otherwise detected, as a guide
    low: The lowest pitch to write
    high: The highest pitch to write
    takes: How many takes
    seed: Recalls a take; random by default
    temperature: 0 is the likeliest reading; higher is bolder
    style: A style trained on your own files, for the band's parts
    drums: The clip is drums; otherwise that is told from its channel, name or notes
    roles: A word for each part: melody, counter, chords, bass, drums or auto
    play: Sound the first take on the MIDI port
    """

def develop(
    clip: Clip,
    *,
    bars: int | None = 8,
    plan: str | Sequence[str] | None = None,
    chords: str | Sequence[str] | None = None,
    length: int | None = None,
    meter: Meter | str | None = None,
    tempo: float | None = None,
    key: Key | str | None = None,
    low: int | str | None = None,
    high: int | str | None = None,
    takes: int | None = 1,
    seed: int | None = None,
    temperature: float | None = 0.8,
    style: str | Sequence[str] | None = None,
    drums: bool | Literal[0, 1] | None = False,
    roles: str | Sequence[str] | None = None,
    play: bool | Literal[0, 1] | None = False,
) -> list[Take]:
    """Grow a motif into a melody.

    bars: The length of the result in bars
    plan: The variants in order: "repetition progression inversion"
    chords: One a bar, repeating: "Am F C G". Bar lines share a bar: "Am F | C"
    length: The clip's length in ticks; by default, up to the last note's bar line
    meter: "6/8", or one per bar with the last repeating: "6/4 6/4 4/4"
    tempo: Quarter notes a minute
    key: "E minor", "D dorian". A hard rule when given; otherwise detected, as a guide
    low: The lowest pitch to write
    high: The highest pitch to write
    takes: How many takes
    seed: Recalls a take; random by default
    temperature: 0 is the likeliest reading; higher is bolder
    style: A style trained on your own files, for the band's parts
    drums: The clip is drums; otherwise that is told from its channel, name or notes
    roles: A word for each part: melody, counter, chords, bass, drums or auto
    play: Sound the first take on the MIDI port
    """

def compose(
    clip: Clip | str | None = None,
    *,
    prompt: str | Sequence[str] | None = None,
    bars: int | None = None,
    add: str | Sequence[str] | None = None,
    chords: str | Sequence[str] | None = None,
    genre: str | Sequence[str] | None = None,
    energy: float | None = None,
    fill: bool | Literal[0, 1] | None = False,
    playing: str | Sequence[str] | None = None,
    colour: float | None = None,
    swing: float | None = None,
    octave: int | None = None,
    instrument: str | Sequence[str] | None = None,
    density: float | None = None,
    length: int | None = None,
    meter: Meter | str | None = None,
    tempo: float | None = None,
    key: Key | str | None = None,
    low: int | str | None = None,
    high: int | str | None = None,
    takes: int | None = 1,
    seed: int | None = None,
    temperature: float | None = 0.8,
    style: str | Sequence[str] | None = None,
    drums: bool | Literal[0, 1] | None = False,
    roles: str | Sequence[str] | None = None,
    play: bool | Literal[0, 1] | None = False,
) -> list[Take]:
    """Write the parts that words name, or a melody.

    prompt: English or Chinese: a mood, parts, a genre, a key, meter, length, tempo or range
    bars: The length of the result in bars; by default the prompt's, or 8
    add: The parts to write: melody, counter, chords, bass, drums; by default the prompt's, or a melody
    chords: One a bar, repeating: "Am F C G". Bar lines share a bar: "Am F | C"
    genre: "house", "boom bap", "funk": see the page on prompts
    energy: From calm (0) to intense (1); 0.5 is like the music around
    fill: The drums play a fill in the last bar
    playing: The way of playing: "four on the floor", "walking bass, pad"
    colour: New chords, from plain triads (0) to jazz chords (1)
    swing: 1 puts every other eighth or sixteenth on the triplet
    octave: Higher or lower than usual, in octaves
    instrument: For new parts: "rhodes", "chords: strings, synth bass"
    density: Notes, relative to the usual: 0.5 is sparser, 2 busier
    length: The clip's length in ticks; by default, up to the last note's bar line
    meter: "6/8", or one per bar with the last repeating: "6/4 6/4 4/4"
    tempo: Quarter notes a minute
    key: "E minor", "D dorian". A hard rule when given; otherwise detected, as a guide
    low: The lowest pitch to write
    high: The highest pitch to write
    takes: How many takes
    seed: Recalls a take; random by default
    temperature: 0 is the likeliest reading; higher is bolder
    style: A style trained on your own files, for the band's parts
    drums: The clip is drums; otherwise that is told from its channel, name or notes
    roles: A word for each part: melody, counter, chords, bass, drums or auto
    play: Sound the first take on the MIDI port
    """

def folk(
    clip: Clip | None = None,
    *,
    mode: Literal["gong", "shang", "jue", "zhi", "yu"] | None = None,
    tonic: str | Sequence[str] | None = None,
    bars: int | None = None,
    voices: int | None = 2,
    low2: int | str | None = None,
    high2: int | str | None = None,
    length: int | None = None,
    meter: Meter | str | None = None,
    tempo: float | None = None,
    key: Key | str | None = None,
    low: int | str | None = None,
    high: int | str | None = None,
    takes: int | None = 1,
    seed: int | None = None,
    temperature: float | None = 0.8,
    style: str | Sequence[str] | None = None,
    drums: bool | Literal[0, 1] | None = False,
    roles: str | Sequence[str] | None = None,
    play: bool | Literal[0, 1] | None = False,
) -> list[Take]:
    """Write a Chinese folk song, continue one, or give a tune its second voice.

    mode: The pentatonic mode
    tonic: The mode's final: "D"
    bars: The song's length; by default 16, or that of a clip of over 4 bars
    voices: One voice or two
    low2: The second voice's lowest pitch
    high2: The second voice's highest pitch
    length: The clip's length in ticks; by default, up to the last note's bar line
    meter: "6/8", or one per bar with the last repeating: "6/4 6/4 4/4"
    tempo: Quarter notes a minute
    key: "E minor", "D dorian". A hard rule when given; otherwise detected, as a guide
    low: The lowest pitch to write
    high: The highest pitch to write
    takes: How many takes
    seed: Recalls a take; random by default
    temperature: 0 is the likeliest reading; higher is bolder
    style: A style trained on your own files, for the band's parts
    drums: The clip is drums; otherwise that is told from its channel, name or notes
    roles: A word for each part: melody, counter, chords, bass, drums or auto
    play: Sound the first take on the MIDI port
    """

def analyze(
    clip: Clip,
    *,
    length: int | None = None,
    meter: Meter | str | None = None,
    tempo: float | None = None,
    key: Key | str | None = None,
    low: int | str | None = None,
    high: int | str | None = None,
    takes: int | None = 1,
    seed: int | None = None,
    temperature: float | None = 0.8,
    style: str | Sequence[str] | None = None,
    drums: bool | Literal[0, 1] | None = False,
    roles: str | Sequence[str] | None = None,
    play: bool | Literal[0, 1] | None = False,
) -> list[Take]:
    """Show a clip's key, chords, roles, feel, phrases and motifs.

    length: The clip's length in ticks; by default, up to the last note's bar line
    meter: "6/8", or one per bar with the last repeating: "6/4 6/4 4/4"
    tempo: Quarter notes a minute
    key: "E minor", "D dorian". A hard rule when given; otherwise detected, as a guide
    low: The lowest pitch to write
    high: The highest pitch to write
    takes: How many takes
    seed: Recalls a take; random by default
    temperature: 0 is the likeliest reading; higher is bolder
    style: A style trained on your own files, for the band's parts
    drums: The clip is drums; otherwise that is told from its channel, name or notes
    roles: A word for each part: melody, counter, chords, bass, drums or auto
    play: Sound the first take on the MIDI port
    """

def arrange(
    clip: Clip | str | None = None,
    *,
    add: str | Sequence[str] | None = None,
    bars: int | None = None,
    prompt: str | Sequence[str] | None = None,
    chords: str | Sequence[str] | None = None,
    genre: str | Sequence[str] | None = None,
    energy: float | None = None,
    fill: bool | Literal[0, 1] | None = False,
    playing: str | Sequence[str] | None = None,
    colour: float | None = None,
    swing: float | None = None,
    octave: int | None = None,
    instrument: str | Sequence[str] | None = None,
    density: float | None = None,
    ending: bool | Literal[0, 1] | None = False,
    length: int | None = None,
    meter: Meter | str | None = None,
    tempo: float | None = None,
    key: Key | str | None = None,
    low: int | str | None = None,
    high: int | str | None = None,
    takes: int | None = 1,
    seed: int | None = None,
    temperature: float | None = 0.8,
    style: str | Sequence[str] | None = None,
    drums: bool | Literal[0, 1] | None = False,
    roles: str | Sequence[str] | None = None,
    play: bool | Literal[0, 1] | None = False,
) -> list[Take]:
    """Add chords, bass, drums or a line to whatever is there.

    add: The parts to write: melody, counter, chords, bass, drums; by default whichever of the last three are missing
    bars: The bars to write; by default the clip's, or 8
    prompt: Words for any parameter: "busier", "funky bass", "8 bars over Am F"
    chords: One a bar, repeating: "Am F C G". Bar lines share a bar: "Am F | C"
    genre: "house", "boom bap", "funk": see the page on prompts
    energy: From calm (0) to intense (1); 0.5 is like the music around
    fill: The drums play a fill in the last bar
    playing: The way of playing: "four on the floor", "walking bass, pad"
    colour: New chords, from plain triads (0) to jazz chords (1)
    swing: 1 puts every other eighth or sixteenth on the triplet
    octave: Higher or lower than usual, in octaves
    instrument: For new parts: "rhodes", "chords: strings, synth bass"
    density: Notes, relative to the usual: 0.5 is sparser, 2 busier
    ending: Close the phrase with a cadence
    length: The clip's length in ticks; by default, up to the last note's bar line
    meter: "6/8", or one per bar with the last repeating: "6/4 6/4 4/4"
    tempo: Quarter notes a minute
    key: "E minor", "D dorian". A hard rule when given; otherwise detected, as a guide
    low: The lowest pitch to write
    high: The highest pitch to write
    takes: How many takes
    seed: Recalls a take; random by default
    temperature: 0 is the likeliest reading; higher is bolder
    style: A style trained on your own files, for the band's parts
    drums: The clip is drums; otherwise that is told from its channel, name or notes
    roles: A word for each part: melody, counter, chords, bass, drums or auto
    play: Sound the first take on the MIDI port
    """

def song(
    clip: Clip,
    *,
    form: str | Sequence[str] | None = None,
    prompt: str | Sequence[str] | None = None,
    chords: str | Sequence[str] | None = None,
    genre: str | Sequence[str] | None = None,
    energy: float | None = None,
    fill: bool | Literal[0, 1] | None = False,
    playing: str | Sequence[str] | None = None,
    colour: float | None = None,
    swing: float | None = None,
    octave: int | None = None,
    instrument: str | Sequence[str] | None = None,
    length: int | None = None,
    meter: Meter | str | None = None,
    tempo: float | None = None,
    key: Key | str | None = None,
    low: int | str | None = None,
    high: int | str | None = None,
    takes: int | None = 1,
    seed: int | None = None,
    temperature: float | None = 0.8,
    style: str | Sequence[str] | None = None,
    drums: bool | Literal[0, 1] | None = False,
    roles: str | Sequence[str] | None = None,
    play: bool | Literal[0, 1] | None = False,
) -> list[Take]:
    """Grow a loop or a hook into sections.

    form: The sections and their bars: "intro 4, verse 8, chorus 8"
    prompt: Words for any parameter: "busier", "funky bass", "8 bars over Am F"
    chords: One a bar, repeating: "Am F C G". Bar lines share a bar: "Am F | C"
    genre: "house", "boom bap", "funk": see the page on prompts
    energy: From calm (0) to intense (1); 0.5 is like the music around
    fill: The drums play a fill in the last bar
    playing: The way of playing: "four on the floor", "walking bass, pad"
    colour: New chords, from plain triads (0) to jazz chords (1)
    swing: 1 puts every other eighth or sixteenth on the triplet
    octave: Higher or lower than usual, in octaves
    instrument: For new parts: "rhodes", "chords: strings, synth bass"
    length: The clip's length in ticks; by default, up to the last note's bar line
    meter: "6/8", or one per bar with the last repeating: "6/4 6/4 4/4"
    tempo: Quarter notes a minute
    key: "E minor", "D dorian". A hard rule when given; otherwise detected, as a guide
    low: The lowest pitch to write
    high: The highest pitch to write
    takes: How many takes
    seed: Recalls a take; random by default
    temperature: 0 is the likeliest reading; higher is bolder
    style: A style trained on your own files, for the band's parts
    drums: The clip is drums; otherwise that is told from its channel, name or notes
    roles: A word for each part: melody, counter, chords, bass, drums or auto
    play: Sound the first take on the MIDI port
    """

def humanize(
    clip: Clip,
    *,
    amount: float | None = 0.5,
    swing: float | None = 0.0,
    parts: int | Sequence[int] | str | None = None,
    length: int | None = None,
    meter: Meter | str | None = None,
    tempo: float | None = None,
    key: Key | str | None = None,
    low: int | str | None = None,
    high: int | str | None = None,
    takes: int | None = 1,
    seed: int | None = None,
    temperature: float | None = 0.8,
    style: str | Sequence[str] | None = None,
    drums: bool | Literal[0, 1] | None = False,
    roles: str | Sequence[str] | None = None,
    play: bool | Literal[0, 1] | None = False,
) -> list[Take]:
    """Give stiff parts dynamics, timing, lengths and pedal.

    amount: 0 changes nothing, 0.5 is a usual player, and 1 twice that
    swing: 1 puts every other eighth or sixteenth on the triplet
    parts: The parts to rewrite: "0 2" or "all"; by default part 0
    length: The clip's length in ticks; by default, up to the last note's bar line
    meter: "6/8", or one per bar with the last repeating: "6/4 6/4 4/4"
    tempo: Quarter notes a minute
    key: "E minor", "D dorian". A hard rule when given; otherwise detected, as a guide
    low: The lowest pitch to write
    high: The highest pitch to write
    takes: How many takes
    seed: Recalls a take; random by default
    temperature: 0 is the likeliest reading; higher is bolder
    style: A style trained on your own files, for the band's parts
    drums: The clip is drums; otherwise that is told from its channel, name or notes
    roles: A word for each part: melody, counter, chords, bass, drums or auto
    play: Sound the first take on the MIDI port
    """
