/* Moves the cursor as time passes and keys are pressed. It never touches the run: a paced run waits
 * only because nobody asks for its events. */
#pragma once

#include "ui/playback/autospeed.h"
#include "ui/playback/steps.h"

#define FRAME_SECONDS (1.0 / 30)

enum { FASTEST_SPEED = 100000000, WAITING_KEYS = 256 };

typedef enum {
    PLAY_PAUSED,
    PLAY_ON,
    PLAY_BACKWARD,
    PLAY_FOLLOWING, /* it keeps to the newest event */
} Play;

typedef struct {
    Cursor *cursor;
    Play play;
    double speed;          /* events a second, or 0 for auto */
    double fraction;       /* the part of an event that has passed */
    double rate;           /* events a second, as measured lately */
    double age;            /* seconds since the first event came */
    bool replays_if_short; /* a run that ends at once is to be played from its start */
    AutoSpeed auto_speed;
    uint64_t farthest; /* position that the cursor has reached */
    /* Steps wait here, in order, while the run has yet to make their events. */
    Step steps[WAITING_KEYS];
    unsigned step_count;
    uint64_t searched;  /* how far the first of them has looked */
    const char *notice; /* why the last key did nothing */
} Playback;

void playback_init(Playback *playback, Cursor *cursor, bool paused, double speed);

/* Pauses, and takes the step as soon as the run has got that far. */
void playback_step(Playback *playback, Step step);

/* Ignores actions that are not about playing. */
void playback_act(Playback *playback, Action action);

void playback_advance(Playback *playback, double seconds, int selected);

/* The position that the tape should reach. */
uint64_t playback_wants(const Playback *playback);

/* Whether time passing can change the screen. */
bool playback_moves(const Playback *playback);

/* The run is still going, and the cursor is following it. */
bool playback_is_live(const Playback *playback);

/* Whether events pass too quickly to be told one by one. */
bool playback_is_fast(const Playback *playback);

/* How much of the latest event's time on screen has passed, from 0 to 1. */
double playback_phase(const Playback *playback);
