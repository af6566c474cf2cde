/* The whole of the library: who is in a video, where and when. */
#ifndef EIGENTRACK_EIGENTRACK_H
#define EIGENTRACK_EIGENTRACK_H

#include <eigentrack/bench.h>
#include <eigentrack/common.h>
#include <eigentrack/context.h>
#include <eigentrack/enroll.h>
#include <eigentrack/evaluate.h>
#include <eigentrack/gallery.h>
#include <eigentrack/image.h>
#include <eigentrack/live.h>
#include <eigentrack/models.h>
#include <eigentrack/run.h>
#include <eigentrack/save.h>
#include <eigentrack/stream.h>
#include <eigentrack/subspace.h>

#endif
