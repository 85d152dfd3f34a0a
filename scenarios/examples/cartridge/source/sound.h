/* A slow tune on the second square channel, and a bubble on the first. */
#pragma once

void start_sound(void);

/* Call this once a frame. */
void play_tune(unsigned frame);

void play_bubble(void);
