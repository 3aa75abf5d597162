// For variants.cu, which names this header through a macro.
#define CHANNEL_STEP 1
