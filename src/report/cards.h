#pragma once

#include <set>

#include "report/page.h"

namespace blindspot {

// Pictures on a page, with boxes drawn over them.

struct Outline {
  Box box;
  std::string name;
  std::string style;  ///< A class of page.css: "ignored", "found", "missed", "class-3" and so on.
};

struct Figure {
  std::string caption;
  Sample sample;  ///< Its own boxes are not drawn.
  std::vector<Outline> outlines;
  std::optional<Box> crop;
};

/// A sample with its labels, in a colour for each class.
Figure labelled(std::string caption, const Sample& sample, std::span<const std::string> classes);

/// Some pictures side by side, and what is said of them.
struct Card {
  std::vector<Figure> figures;
  std::string badge;
  std::string tone;  ///< An Effect's name, for the badge.
  std::string text;
  std::vector<std::string> notes;
  std::string origin;                                   ///< A last line, cut to the card's width.
  std::map<std::string, std::set<std::string>> facets;  ///< For each filter, the values under which it shows.
  std::string rejectable;                               ///< The name under which a reader may reject it.
};

struct Shelf {
  std::string title;
  std::string note;
  std::vector<Card> cards;
  std::string layout;  ///< Of page.css: "narrow", "wide", or empty for cards of two pictures.
  std::vector<std::pair<std::string, std::string>> legend;  ///< Styles, and what they stand for.
  int picture_side = 480;
  std::size_t most_bytes = 2 << 20;  ///< The pictures shrink until they fit.
};

/// Null without cards.
Block shelf_block(const Shelf& shelf);

}  // namespace blindspot
